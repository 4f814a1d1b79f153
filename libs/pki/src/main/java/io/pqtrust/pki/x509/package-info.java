/** Certificates, requests, names, and the files that hold them. */
@NullMarked
package io.pqtrust.pki.x509;

import org.jspecify.annotations.NullMarked;
