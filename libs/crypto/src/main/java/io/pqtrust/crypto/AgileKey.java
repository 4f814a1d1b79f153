package io.pqtrust.crypto;

/** A public key that leaves the choice of hash or padding to the signer, as classical ones do. */
interface AgileKey extends Engine.Public {
    /** False too if the method is for another type of key. */
    boolean verifies(SignatureMethod method, byte[] message, byte[] signature);
}
