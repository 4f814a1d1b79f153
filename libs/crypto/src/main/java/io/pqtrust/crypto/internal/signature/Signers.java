package io.pqtrust.crypto.internal.signature;

import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.MalformedKeyException;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.internal.LoadedKeys;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.bouncycastle.crypto.CipherParameters;
import org.bouncycastle.crypto.params.ParametersWithRandom;
import org.bouncycastle.pqc.crypto.MessageSigner;

/** Drives Bouncy Castle's signers. They hold state, so each call takes a new one. Some throw on a malformed signature, which here is only one that does not verify. */
public final class Signers {
    private Signers() {}

    public static byte[] sign(org.bouncycastle.crypto.Signer signer, CipherParameters key, byte[] message) {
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
        try {
            signer.init(false, key);
            signer.update(message, 0, message.length);
            return signer.verifySignature(signature);
        } catch (RuntimeException e) {
            return false;
        }
    }

    static UnaryOperator<byte[]> signing(Supplier<MessageSigner> signers, CipherParameters key) {
        return message -> {
            MessageSigner signer = signers.get();
            try {
                signer.init(true, new ParametersWithRandom(key, Randomness.SOURCE));
                return signer.generateSignature(message);
            } catch (RuntimeException e) {
                // Falcon decodes a part of its key only now.
                throw new MalformedKeyException("the private key is damaged, and cannot sign", e);
            }
        };
    }

    static Engine.Public verifying(Supplier<MessageSigner> signers, CipherParameters key) {
        return LoadedKeys.verifying((message, signature) -> {
            MessageSigner signer = signers.get();
            signer.init(false, key);
            try {
                return signer.verifySignature(message, signature);
            } catch (RuntimeException e) {
                return false;
            }
        });
    }
}
