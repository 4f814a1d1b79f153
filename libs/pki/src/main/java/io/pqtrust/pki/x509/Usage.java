package io.pqtrust.pki.x509;

import org.bouncycastle.asn1.x509.KeyUsage;

/** What a certificate allows its key to do. */
public enum Usage {
    DIGITAL_SIGNATURE(KeyUsage.digitalSignature, "sign"),
    NON_REPUDIATION(KeyUsage.nonRepudiation, "commit to content"),
    KEY_ENCIPHERMENT(KeyUsage.keyEncipherment, "receive keys"),
    CERTIFICATE_SIGNING(KeyUsage.keyCertSign, "sign certificates"),
    CRL_SIGNING(KeyUsage.cRLSign, "sign revocations");

    final int bit;
    final String verb;

    Usage(int bit, String verb) {
        this.bit = bit;
        this.verb = verb;
    }
}
