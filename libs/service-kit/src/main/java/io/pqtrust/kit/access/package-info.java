/** The operations that every service has, about its own log and its own keys. */
@NullMarked
package io.pqtrust.kit.access;

import org.jspecify.annotations.NullMarked;
