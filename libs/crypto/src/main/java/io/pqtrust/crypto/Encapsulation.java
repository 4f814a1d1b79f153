package io.pqtrust.crypto;

/** A fresh secret, and the ciphertext from which the holder of the private key recovers it. */
public final class Encapsulation {
    private final Secret secret;
    private final byte[] ciphertext;

    public Encapsulation(Secret secret, byte[] ciphertext) {
        this.secret = secret;
        this.ciphertext = ciphertext.clone();
    }

    public Secret secret() {
        return secret;
    }

    public byte[] ciphertext() {
        return ciphertext.clone();
    }
}
