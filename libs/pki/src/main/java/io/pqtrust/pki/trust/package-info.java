/** The trust list that a consortium's members pin, and what it permits. */
@NullMarked
package io.pqtrust.pki.trust;

import org.jspecify.annotations.NullMarked;
