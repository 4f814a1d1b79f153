/** The consortium's certificates, their status, and their validation. */
@NullMarked
package io.pqtrust.kex.directory;

import org.jspecify.annotations.NullMarked;
