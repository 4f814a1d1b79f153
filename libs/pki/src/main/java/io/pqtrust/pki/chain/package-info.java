/** Verifying a registered certificate, the same way in contracts, services and clients. */
@NullMarked
package io.pqtrust.pki.chain;

import org.jspecify.annotations.NullMarked;
