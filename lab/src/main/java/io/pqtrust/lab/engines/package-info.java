/** Compares the engines on a CA's work. */
@NullMarked
package io.pqtrust.lab.engines;

import org.jspecify.annotations.NullMarked;
