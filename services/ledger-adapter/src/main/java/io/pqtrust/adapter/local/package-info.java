/** A single-node ledger in the adapter's own database, which runs the same contracts as Fabric. */
@NullMarked
package io.pqtrust.adapter.local;

import org.jspecify.annotations.NullMarked;
