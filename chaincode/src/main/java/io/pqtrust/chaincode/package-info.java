/** The contracts: plain, deterministic Java over a small view of the world state. */
@NullMarked
package io.pqtrust.chaincode;

import org.jspecify.annotations.NullMarked;
