/** Commands that check a CA against the ledger. */
@NullMarked
package io.pqtrust.cli.audit;

import org.jspecify.annotations.NullMarked;
