/** Users' one-time prekeys, as the ledger holds them. */
@NullMarked
package io.pqtrust.kex.prekey;

import org.jspecify.annotations.NullMarked;
