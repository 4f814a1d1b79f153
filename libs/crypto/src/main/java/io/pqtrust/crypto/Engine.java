package io.pqtrust.crypto;

/**
 * An implementation of some of the catalogue's algorithms, found by {@link java.util.ServiceLoader}. An engine that
 * cannot run here throws from its constructor, with the reason as the message.
 *
 * <p>Keys are loaded once and then used by many threads at a time. Callers have already checked that the engine
 * supports the algorithm, that the operation suits its kind, and the length of public keys, signatures and
 * ciphertexts. Loading a malformed key throws any {@link RuntimeException}.
 */
public interface Engine {
    /** What logs, metrics and the setting {@code pqtrust.engine} call this engine. */
    String name();

    boolean supports(Algorithm algorithm);

    Private generate(Algorithm algorithm);

    /** Loads the content of a SubjectPublicKeyInfo's bit string. */
    Public loadPublic(Algorithm algorithm, byte[] key);

    /**
     * Loads the content of PKCS#8's {@code privateKey} octet string. An engine may pass a form that it cannot read
     * on to {@link Engines#bouncyCastle()}.
     */
    Private loadPrivate(Algorithm algorithm, Secret key);

    /** A loaded public key. It implements the operation of its algorithm's kind. */
    interface Public {
        default boolean verifies(byte[] message, byte[] signature) {
            throw new UnsupportedAlgorithmException("this key cannot verify signatures");
        }

        default Encapsulation encapsulate() {
            throw new UnsupportedAlgorithmException("this key cannot encapsulate keys");
        }
    }

    /** A loaded private key. It implements the operation of its algorithm's kind. */
    interface Private {
        /** The public half, as {@link Engine#loadPublic} takes it. */
        byte[] publicKey();

        /** The key as {@link Engine#loadPrivate} takes it, holding the seed alone where that is known. */
        Secret encoded();

        default byte[] sign(byte[] message) {
            throw new UnsupportedAlgorithmException("this key cannot sign");
        }

        default Secret decapsulate(byte[] ciphertext) {
            throw new UnsupportedAlgorithmException("this key cannot decapsulate keys");
        }
    }
}
