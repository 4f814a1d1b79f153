/** Digest batches and receipts, and the one kind of key that may sign them. */
@NullMarked
package io.pqtrust.pki.receipt;

import org.jspecify.annotations.NullMarked;
