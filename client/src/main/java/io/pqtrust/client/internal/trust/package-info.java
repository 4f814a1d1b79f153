/** Verifying the services' answers against the pinned trust. Not public API. */
@NullMarked
package io.pqtrust.client.internal.trust;

import org.jspecify.annotations.NullMarked;
