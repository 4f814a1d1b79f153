/** Signed calls to the confidential contracts. Not public API. */
@NullMarked
package io.pqtrust.client.internal.confidential;

import org.jspecify.annotations.NullMarked;
