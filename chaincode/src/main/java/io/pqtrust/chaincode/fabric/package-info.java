/** Runs the contracts on Hyperledger Fabric, as chaincode that is a service. */
@NullMarked
package io.pqtrust.chaincode.fabric;

import org.jspecify.annotations.NullMarked;
