/** Wallets on the disk: their format, encryption and locking. Not public API. */
@NullMarked
package io.pqtrust.client.internal.wallet;

import org.jspecify.annotations.NullMarked;
