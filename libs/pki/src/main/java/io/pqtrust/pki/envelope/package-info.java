/** Wrapping one key for its recipients, and unwrapping it. */
@NullMarked
package io.pqtrust.pki.envelope;

import org.jspecify.annotations.NullMarked;
