/** Certificates, requests, names, CRLs and OCSP. */
@NullMarked
package io.pqtrust.pki.x509;

import org.jspecify.annotations.NullMarked;
