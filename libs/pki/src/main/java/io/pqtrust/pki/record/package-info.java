/** How ledger records are named and signed. */
@NullMarked
package io.pqtrust.pki.record;

import org.jspecify.annotations.NullMarked;
