package io.pqtrust.crypto.internal;

import io.pqtrust.crypto.Encapsulation;
import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.MalformedKeyException;
import io.pqtrust.crypto.Secret;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.bouncycastle.crypto.SecretWithEncapsulation;
import org.bouncycastle.pqc.crypto.util.SecretWithEncapsulationImpl;

/** Makes a loaded key from the one operation that it has. */
public final class LoadedKeys {
    private LoadedKeys() {}

    public static Engine.Public verifying(BiPredicate<byte[], byte[]> verifies) {
        return new Engine.Public() {
            @Override
            public boolean verifies(byte[] message, byte[] signature) {
                return verifies.test(message, signature);
            }
        };
    }

    public static Engine.Public encapsulating(Supplier<SecretWithEncapsulation> encapsulate) {
        return new Engine.Public() {
            @Override
            public Encapsulation encapsulate() {
                SecretWithEncapsulation result = encapsulate.get();
                return new Encapsulation(Secret.of(result.getSecret()), result.getEncapsulation());
            }
        };
    }

    public static SecretWithEncapsulation result(byte[] secret, byte[] ciphertext) {
        return new SecretWithEncapsulationImpl(secret, ciphertext);
    }

    public static Engine.Private signing(byte[] publicKey, Secret encoded, UnaryOperator<byte[]> sign) {
        return new Pair(publicKey, encoded) {
            @Override
            public byte[] sign(byte[] message) {
                return sign.apply(message);
            }
        };
    }

    public static Engine.Private decapsulating(byte[] publicKey, Secret encoded, Function<byte[], byte[]> decapsulate) {
        return new Pair(publicKey, encoded) {
            @Override
            public Secret decapsulate(byte[] ciphertext) {
                try {
                    return Secret.of(decapsulate.apply(ciphertext));
                } catch (RuntimeException e) {
                    // One message and no cause: how RSA-OAEP failed would help an attacker to decrypt.
                    throw new MalformedKeyException("the ciphertext is damaged, or was made for another key");
                }
            }
        };
    }

    /** Checks a private key against an encapsulation to what it claims is its public half. */
    public static void requireMatching(Encapsulation trial, Engine.Private key) {
        if (!key.decapsulate(trial.ciphertext()).equals(trial.secret())) {
            throw mismatch();
        }
    }

    public static MalformedKeyException mismatch() {
        return new MalformedKeyException("the private key is damaged: it does not match its public half");
    }

    private abstract static class Pair implements Engine.Private {
        private final byte[] publicKey;
        private final Secret encoded;

        Pair(byte[] publicKey, Secret encoded) {
            this.publicKey = publicKey;
            this.encoded = encoded;
        }

        @Override
        public byte[] publicKey() {
            return publicKey.clone();
        }

        @Override
        public Secret encoded() {
            return encoded;
        }
    }
}
