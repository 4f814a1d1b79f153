package io.pqtrust.ca.signing;

import io.pqtrust.crypto.KeyOperation;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Signer;
import java.util.Optional;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;

/** Passes each of a signer's signatures through an interceptor, which may time it or make it wait its turn. */
record InterceptedSigner(Signer signer, KeyOperation.Interceptor interceptor) implements Signer {
    @Override
    public PublicKey publicKey() {
        return signer.publicKey();
    }

    @Override
    public AlgorithmIdentifier signatureIdentifier() {
        return signer.signatureIdentifier();
    }

    @Override
    public byte[] sign(byte[] message) {
        return interceptor.around(publicKey().algorithm(), KeyOperation.SIGN, () -> signer.sign(message));
    }

    @Override
    public Signer primary() {
        return new InterceptedSigner(signer.primary(), interceptor);
    }

    @Override
    public Optional<Signer> alternative() {
        return signer.alternative().map(half -> new InterceptedSigner(half, interceptor));
    }
}
