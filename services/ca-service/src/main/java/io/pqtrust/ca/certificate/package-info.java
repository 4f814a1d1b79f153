/** Certificates as callers see them. */
@NullMarked
package io.pqtrust.ca.certificate;

import org.jspecify.annotations.NullMarked;
