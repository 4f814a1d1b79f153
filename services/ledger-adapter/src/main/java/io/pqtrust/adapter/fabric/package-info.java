/** The ledger on Hyperledger Fabric, reached through a peer's Gateway. */
@NullMarked
package io.pqtrust.adapter.fabric;

import org.jspecify.annotations.NullMarked;
