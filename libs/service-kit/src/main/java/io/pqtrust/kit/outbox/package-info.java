/** The way from a service's transaction to the ledger, and the word that comes back. */
@NullMarked
package io.pqtrust.kit.outbox;

import org.jspecify.annotations.NullMarked;
