package io.pqtrust.crypto.internal.signature;

import io.pqtrust.crypto.Engine;
import java.util.function.BiPredicate;
import org.bouncycastle.crypto.CipherParameters;

/** A public key that leaves the choice of hash or padding to the signer, as classical ones do. */
public record ClassicalVerifyingKey(
        CipherParameters key, SignatureMethod usual, BiPredicate<SignatureMethod, byte[]> admits)
        implements Engine.Public {
    @Override
    public boolean verifies(byte[] message, byte[] signature) {
        return verifies(usual, message, signature);
    }

    /** False too if the key does not admit this method, or a signature of this length. */
    public boolean verifies(SignatureMethod method, byte[] message, byte[] signature) {
        return admits.test(method, signature) && Signers.verifies(method.signer(), key, message, signature);
    }
}
