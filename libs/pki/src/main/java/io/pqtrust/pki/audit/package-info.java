/** The hash chain of an audit log, and the heads that tie it to the ledger. */
@NullMarked
package io.pqtrust.pki.audit;

import org.jspecify.annotations.NullMarked;
