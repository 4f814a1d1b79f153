/** Algorithms, keys, and the few symmetric primitives that the protocols use. */
@NullMarked
package io.pqtrust.crypto;

import org.jspecify.annotations.NullMarked;
