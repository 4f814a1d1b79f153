/** Reading the ledger, and changing the consortium's trust list. */
@NullMarked
package io.pqtrust.client.ledger;

import org.jspecify.annotations.NullMarked;
