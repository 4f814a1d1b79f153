package io.pqtrust.client;

import io.pqtrust.api.confidential.v1.VaultRecord;
import io.pqtrust.pki.x509.Serial;
import java.util.List;

/**
 * A rotation that has committed.
 *
 * @param readers those who were sent the new key
 * @param dropped those who were left out for having no good certificates any more, each by an identity that they had
 */
public record VaultRotation(VaultRecord record, List<VerifiedUser> readers, List<Serial> dropped) {
    public VaultRotation {
        readers = List.copyOf(readers);
        dropped = List.copyOf(dropped);
    }

    @Override
    public String toString() {
        return "vault record " + record.getId() + ", rotated for " + readers.size() + " readers and without "
                + dropped.size();
    }
}
