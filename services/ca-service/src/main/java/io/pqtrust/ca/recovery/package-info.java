/** Brings a database that was restored from a backup level with the ledger. */
@NullMarked
package io.pqtrust.ca.recovery;

import org.jspecify.annotations.NullMarked;
