/** The key encapsulation mechanisms, on Bouncy Castle. Not public API. */
@NullMarked
package io.pqtrust.crypto.internal.kem;

import org.jspecify.annotations.NullMarked;
