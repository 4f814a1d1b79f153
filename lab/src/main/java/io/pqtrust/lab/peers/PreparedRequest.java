package io.pqtrust.lab.peers;

import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.x509.Certificate;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;

/** A request that is ready to send, and what its certificate must say. */
final class PreparedRequest {
    private final String commonName;
    private final byte[] keyHash;
    private final byte[] request;

    PreparedRequest(String commonName, PublicKey key, byte[] request) {
        this.commonName = commonName;
        this.keyHash = key.hash();
        this.request = request;
    }

    byte[] request() {
        return request;
    }

    boolean isFor(PublicKey key) {
        return Arrays.equals(keyHash, key.hash());
    }

    /** Returns the serial of the first certificate in the text. */
    String requireMetBy(String pem, PublicKey issuer) {
        Certificate issued = first(pem);
        if (!isFor(issued.publicKey()) || !issued.subject().commonName().equals(Optional.of(commonName))) {
            throw new ComparisonException("the request for " + commonName + " got another's certificate, " + issued);
        }
        if (!issued.isSignedBy(issuer)) {
            throw new ComparisonException("the certificate for " + commonName + " lacks its issuer's signature");
        }
        return issued.serial().toString();
    }

    static Certificate first(String pem) {
        String begin = "-----BEGIN CERTIFICATE-----";
        int start = pem.indexOf(begin);
        int end = pem.indexOf("-----END CERTIFICATE-----");
        if (start < 0 || end < start) {
            throw new ComparisonException("an answer holds no certificate");
        }
        return Certificate.decode(Base64.getMimeDecoder().decode(pem.substring(start + begin.length(), end)));
    }
}
