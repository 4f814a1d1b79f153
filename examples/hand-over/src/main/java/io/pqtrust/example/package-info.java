/** An application of the SDK. */
@NullMarked
package io.pqtrust.example;

import org.jspecify.annotations.NullMarked;
