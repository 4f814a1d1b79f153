package io.pqtrust.pki.vault;

import com.google.protobuf.ByteString;
import io.pqtrust.api.confidential.v1.VaultKeyCopies;
import io.pqtrust.api.confidential.v1.VaultKeyCopy;
import io.pqtrust.api.confidential.v1.VaultMaterial;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.record.Records;

/** Ties what only the collection's peers see to the change that the owner signs. */
public final class VaultMaterials {
    /** A key under AES key wrap. */
    public static final int OWNER_KEY_BYTES = Secret.KEY_BYTES + 8;

    private VaultMaterials() {}

    public static ByteString hash(VaultMaterial material) {
        Transcript fields = Transcript.of("vault material")
                .add(material.getCiphertext().toByteArray())
                .add(material.getToken().toByteArray())
                .add(material.getOwnerKey().toByteArray());
        for (VaultKeyCopies user : material.getCopiesList()) {
            fields.add(user.getUserId()).add(user.getCopiesCount());
            for (VaultKeyCopy copy : user.getCopiesList()) {
                fields.add(copy.getKeyHash().toByteArray())
                        .add(copy.getKemCiphertext().toByteArray())
                        .add(copy.getWrappedKey().toByteArray());
            }
        }
        return Records.hash(fields);
    }
}
