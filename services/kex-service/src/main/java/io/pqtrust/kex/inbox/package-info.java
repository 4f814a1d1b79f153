/** Envelopes, from their senders to the ledger and from the ledger to their recipients. */
@NullMarked
package io.pqtrust.kex.inbox;

import org.jspecify.annotations.NullMarked;
