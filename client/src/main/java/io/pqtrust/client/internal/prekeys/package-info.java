/** Making, storing, publishing and deleting a user's prekeys. Not public API. */
@NullMarked
package io.pqtrust.client.internal.prekeys;

import org.jspecify.annotations.NullMarked;
