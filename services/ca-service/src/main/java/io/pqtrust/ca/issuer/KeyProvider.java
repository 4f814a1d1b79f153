package io.pqtrust.ca.issuer;

import com.google.protobuf.ByteString;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Signer;

/** Where issuers' private keys live. No key passes through it, so a PKCS#11 token can stand behind it. */
public interface KeyProvider {
    /**
     * A new key.
     *
     * @param handle what finds the key again; it is stored, so it must not give the key away
     */
    record GeneratedKey(Signer signer, ByteString handle) {}

    GeneratedKey generate(Algorithm algorithm);

    Signer open(PublicKey key, ByteString handle);
}
