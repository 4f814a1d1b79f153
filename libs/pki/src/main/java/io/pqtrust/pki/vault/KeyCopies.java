package io.pqtrust.pki.vault;

import com.google.protobuf.ByteString;
import io.pqtrust.api.confidential.v1.VaultKeyCopy;
import io.pqtrust.crypto.Encapsulation;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.envelope.KemKeyWrap;
import java.util.Optional;

/**
 * Encrypts an epoch's key to devices' KEM keys. Anyone can make a copy, so one says nothing of who made the epoch.
 *
 * @param terms the hash of the epoch's terms, outside which a copy does not open
 */
public record KeyCopies(ByteString terms) {
    public VaultKeyCopy seal(Secret key, PublicKey device) {
        Encapsulation encapsulation = device.encapsulate();
        VaultKeyCopy.Builder copy = VaultKeyCopy.newBuilder()
                .setKeyHash(ByteString.copyFrom(device.hash()))
                .setKemCiphertext(ByteString.copyFrom(encapsulation.ciphertext()));
        return copy.setWrappedKey(wrap(encapsulation.secret(), copy.build()).wrap(key))
                .build();
    }

    /** Empty if the copy is another key's or another epoch's, or was altered. */
    public Optional<Secret> open(VaultKeyCopy copy, PrivateKey device) {
        if (!copy.getKeyHash().equals(ByteString.copyFrom(device.publicKey().hash()))) {
            return Optional.empty();
        }
        return wrap(device.decapsulate(copy.getKemCiphertext().toByteArray()), copy)
                .unwrap(copy.getWrappedKey());
    }

    private KemKeyWrap wrap(Secret encapsulated, VaultKeyCopy copy) {
        return new KemKeyWrap(
                encapsulated,
                Transcript.of("vault key copy")
                        .add(terms.toByteArray())
                        .add(copy.getKeyHash().toByteArray())
                        .add(copy.getKemCiphertext().toByteArray()));
    }
}
