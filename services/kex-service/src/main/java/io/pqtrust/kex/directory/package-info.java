/** The consortium's certificates and their status, and whether this service will vouch for one. */
@NullMarked
package io.pqtrust.kex.directory;

import org.jspecify.annotations.NullMarked;
