/** Key encodings and other parts that the algorithms share. Not public API. */
@NullMarked
package io.pqtrust.crypto.internal;

import org.jspecify.annotations.NullMarked;
