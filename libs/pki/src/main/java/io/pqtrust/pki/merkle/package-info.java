/** Merkle trees, hashed as in RFC 9162. */
@NullMarked
package io.pqtrust.pki.merkle;

import org.jspecify.annotations.NullMarked;
