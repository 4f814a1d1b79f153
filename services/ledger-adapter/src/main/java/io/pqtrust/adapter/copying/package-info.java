/** Fills a channel from another, or from the local ledger. */
@NullMarked
package io.pqtrust.adapter.copying;

import org.jspecify.annotations.NullMarked;
