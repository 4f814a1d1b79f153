/** Whether a certificate is revoked, and how a CA proves that it is not. */
@NullMarked
package io.pqtrust.pki.status;

import org.jspecify.annotations.NullMarked;
