package io.pqtrust.crypto;

import org.bouncycastle.asn1.x509.AlgorithmIdentifier;

/** Whatever can sign: a {@link PrivateKey} in memory, or a key that never leaves a hardware token. */
public interface Signer {
    PublicKey publicKey();

    /** What a certificate or a request calls this key's signatures. */
    AlgorithmIdentifier signatureIdentifier();

    byte[] sign(byte[] message);
}
