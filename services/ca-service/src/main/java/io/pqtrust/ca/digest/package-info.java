/** Covers certificates that stay off the ledger with signed Merkle roots. */
@NullMarked
package io.pqtrust.ca.digest;

import org.jspecify.annotations.NullMarked;
