/** Ties the CA's audit log to the ledger. */
@NullMarked
package io.pqtrust.ca.audit;

import org.jspecify.annotations.NullMarked;
