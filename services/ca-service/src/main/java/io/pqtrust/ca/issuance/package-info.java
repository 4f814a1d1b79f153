/** Signing certificates. */
@NullMarked
package io.pqtrust.ca.issuance;

import org.jspecify.annotations.NullMarked;
