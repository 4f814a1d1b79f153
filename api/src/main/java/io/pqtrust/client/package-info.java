/**
 * The SDK's exceptions. The rest of this package is in {@code pqtrust-client}; these are here so that the libraries
 * under it, whose types it takes and returns, fail in the same way.
 */
@NullMarked
package io.pqtrust.client;

import org.jspecify.annotations.NullMarked;
