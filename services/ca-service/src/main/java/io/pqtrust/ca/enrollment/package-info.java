/** Certifying a KEM key, once its holder has shown that it can decapsulate. */
@NullMarked
package io.pqtrust.ca.enrollment;

import org.jspecify.annotations.NullMarked;
