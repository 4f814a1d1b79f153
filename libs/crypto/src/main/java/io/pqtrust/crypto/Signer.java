package io.pqtrust.crypto;

import java.util.Optional;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;

/** Whatever can sign: a {@link PrivateKey} in memory, or a key that never leaves a hardware token. */
public interface Signer {
    PublicKey publicKey();

    /** What a certificate or a request calls this key's signatures. */
    AlgorithmIdentifier signatureIdentifier();

    byte[] sign(byte[] message);

    /** What makes X.509's usual signature: this signer, or the classical half of {@link PairedKeys}. */
    default Signer primary() {
        return this;
    }

    /** What makes X.509's alternative signature: the post-quantum half of {@link PairedKeys}. */
    default Optional<? extends Signer> alternative() {
        return Optional.empty();
    }
}
