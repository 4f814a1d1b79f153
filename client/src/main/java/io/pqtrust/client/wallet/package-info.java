/** Finding and unlocking wallets, and what they hold. */
@NullMarked
package io.pqtrust.client.wallet;

import org.jspecify.annotations.NullMarked;
