/** The trust list that the operator pinned, and its successors on the ledger. */
@NullMarked
package io.pqtrust.kit.trust;

import org.jspecify.annotations.NullMarked;
