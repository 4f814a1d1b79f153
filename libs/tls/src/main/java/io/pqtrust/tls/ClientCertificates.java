package io.pqtrust.tls;

/** Whether a server asks its clients for a certificate. One that is presented must always verify. */
public enum ClientCertificates {
    NONE,
    OPTIONAL,
    REQUIRED
}
