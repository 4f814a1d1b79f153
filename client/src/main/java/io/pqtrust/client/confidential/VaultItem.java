package io.pqtrust.client.confidential;

import com.google.protobuf.ByteString;
import io.pqtrust.api.confidential.v1.VaultRecord;
import io.pqtrust.client.Departure;
import io.pqtrust.pki.x509.Name;
import java.util.Optional;

/**
 * A vault record, opened.
 *
 * @param owner who put it there, as a signature shows. Anyone can name a reader, so check that it is whom you expect
 * @param ownerDeparture present if this reading opened the owner's envelope, and found that the owner has left. Later
 *     readings use the stored key, and do not ask
 */
public record VaultItem(VaultRecord record, Name owner, ByteString content, Optional<Departure> ownerDeparture) {
    public VaultItem(VaultRecord record, Name owner, ByteString content) {
        this(record, owner, content, Optional.empty());
    }

    /** Leaves out the content. */
    @Override
    public String toString() {
        return "vault record " + record.getId() + " of " + owner;
    }
}
