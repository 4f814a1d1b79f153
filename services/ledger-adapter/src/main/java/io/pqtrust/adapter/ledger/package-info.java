/** The ledger abstraction that Fabric and the local ledger both implement. */
@NullMarked
package io.pqtrust.adapter.ledger;

import org.jspecify.annotations.NullMarked;
