/** From the ledger's blocks to the {@code committed} topic. */
@NullMarked
package io.pqtrust.adapter.reading;

import org.jspecify.annotations.NullMarked;
