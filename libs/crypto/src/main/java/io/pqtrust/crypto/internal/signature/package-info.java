/** The signature algorithms, on Bouncy Castle. Not public API. */
@NullMarked
package io.pqtrust.crypto.internal.signature;

import org.jspecify.annotations.NullMarked;
