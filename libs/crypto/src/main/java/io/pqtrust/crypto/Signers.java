package io.pqtrust.crypto;

import org.bouncycastle.crypto.CipherParameters;

/** Drives Bouncy Castle's streaming signers. They hold state, so each call takes a new one. */
final class Signers {
    private Signers() {}

    static byte[] sign(org.bouncycastle.crypto.Signer signer, CipherParameters key, byte[] message) {
        signer.init(true, key);
        signer.update(message, 0, message.length);
        try {
            return signer.generateSignature();
        } catch (org.bouncycastle.crypto.CryptoException e) {
            throw new IllegalStateException("signing failed", e);
        }
    }

    static boolean verifies(
            org.bouncycastle.crypto.Signer signer, CipherParameters key, byte[] message, byte[] signature) {
        signer.init(false, key);
        signer.update(message, 0, message.length);
        return signer.verifySignature(signature);
    }
}
