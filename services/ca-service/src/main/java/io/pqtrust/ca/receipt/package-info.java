/** Signs statements of where a record is on the ledger. */
@NullMarked
package io.pqtrust.ca.receipt;

import org.jspecify.annotations.NullMarked;
