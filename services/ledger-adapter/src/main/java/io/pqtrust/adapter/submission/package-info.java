/** From the {@code records} topic to the ledger. */
@NullMarked
package io.pqtrust.adapter.submission;

import org.jspecify.annotations.NullMarked;
