/** Wallets in their store: their format, encryption and locking. Not public API. */
@NullMarked
package io.pqtrust.client.internal.wallet;

import org.jspecify.annotations.NullMarked;
