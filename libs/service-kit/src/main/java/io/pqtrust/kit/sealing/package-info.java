/** Encryption at rest, under a master key that the database never holds. */
@NullMarked
package io.pqtrust.kit.sealing;

import org.jspecify.annotations.NullMarked;
