/** The comparison of a CA's database with the ledger. Not public API. */
@NullMarked
package io.pqtrust.client.internal.audit;

import org.jspecify.annotations.NullMarked;
