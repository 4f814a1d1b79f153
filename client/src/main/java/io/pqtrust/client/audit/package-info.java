/** The services' audit logs, and the comparison of a CA's database with the ledger. */
@NullMarked
package io.pqtrust.client.audit;

import org.jspecify.annotations.NullMarked;
