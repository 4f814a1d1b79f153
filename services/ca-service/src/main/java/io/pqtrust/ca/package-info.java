/** The certificate authority. */
@NullMarked
package io.pqtrust.ca;

import org.jspecify.annotations.NullMarked;
