package io.pqtrust.crypto.internal.signature;

import io.pqtrust.crypto.Engine;

/** A public key that leaves the choice of hash or padding to the signer, as classical ones do. */
public interface ClassicalVerifyingKey extends Engine.Public {
    /** False too if the method is for another type of key. */
    boolean verifies(SignatureMethod method, byte[] message, byte[] signature);
}
