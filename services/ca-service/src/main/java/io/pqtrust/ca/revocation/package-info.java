/** Revoking certificates, and telling the consortium that nothing else is revoked. */
@NullMarked
package io.pqtrust.ca.revocation;

import org.jspecify.annotations.NullMarked;
