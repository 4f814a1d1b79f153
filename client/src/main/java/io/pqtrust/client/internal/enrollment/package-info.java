/** Enrolling and renewing, in steps that can be repeated. Not public API. */
@NullMarked
package io.pqtrust.client.internal.enrollment;

import org.jspecify.annotations.NullMarked;
