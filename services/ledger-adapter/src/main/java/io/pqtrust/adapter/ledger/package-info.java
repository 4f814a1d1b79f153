/** What the adapter needs of a ledger, be it Fabric or the local one. */
@NullMarked
package io.pqtrust.adapter.ledger;

import org.jspecify.annotations.NullMarked;
