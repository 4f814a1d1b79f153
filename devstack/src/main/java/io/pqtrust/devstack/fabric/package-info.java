/** A Fabric network of two organisations on loopback, run from Fabric's own programs without Docker. */
@NullMarked
package io.pqtrust.devstack.fabric;

import org.jspecify.annotations.NullMarked;
