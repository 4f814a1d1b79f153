/** Commands for the confidential contracts: attestations, the vault and proofs. */
@NullMarked
package io.pqtrust.cli.contract;

import org.jspecify.annotations.NullMarked;
