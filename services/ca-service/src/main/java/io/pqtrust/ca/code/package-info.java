/** One-time codes, by which a registrar lets someone enrol. */
@NullMarked
package io.pqtrust.ca.code;

import org.jspecify.annotations.NullMarked;
