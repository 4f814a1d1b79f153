package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.confidential.v1.VaultChange;
import io.pqtrust.api.confidential.v1.VaultEpoch;
import io.pqtrust.api.confidential.v1.VaultMaterial;
import io.pqtrust.api.confidential.v1.VaultReader;
import io.pqtrust.api.confidential.v1.VaultRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.vault.NestedCipher;
import io.pqtrust.pki.vault.VaultId;
import io.pqtrust.pki.vault.VaultMaterials;
import java.util.regex.Pattern;

/**
 * An owner's changes to a vault record. The contract cannot tell whether an epoch decrypts, so it keeps the last epoch
 * that the owner confirmed until the owner confirms another.
 */
record VaultChanges(CallerAuthenticator callers, VaultState vault) {
    private static final Pattern USER_ID = Pattern.compile("[0-9a-f-]{36}");

    ByteString apply(Signed signed) {
        VaultChange change = Purpose.VAULT_CHANGE.peek(signed, VaultChange.parser());
        var id = new VaultId(change.getId());
        Person caller = Person.of(callers.admit(Purpose.VAULT_CHANGE, signed, change.getCall()));
        ByteString fingerprint = NestedCipher.hash(signed.getPayload());
        VaultRecord before = vault.find(id).orElse(VaultRecord.getDefaultInstance());
        if (before.getLastChange().equals(fingerprint)) {
            return ByteString.EMPTY;
        }
        if (!id.belongsTo(caller.userId())
                || (before.hasCreatedAt() && !before.getOwner().equals(caller.toString()))) {
            throw new ProblemException(ProblemCode.NOT_A_PARTY, "only its owner may change vault record " + id);
        }
        VaultRecord.Builder after = switch (change.getAction()) {
            case VAULT_ACTION_PUT -> put(before, change, material(signed, change), caller.toString());
            case VAULT_ACTION_ROTATE -> rotate(vault.live(id), change, material(signed, change));
            case VAULT_ACTION_REPLACE -> replace(vault.live(id), change, material(signed, change));
            case VAULT_ACTION_PURGE -> purge(vault.live(id), change);
            case VAULT_ACTION_DELETE -> delete(vault.record(id));
            default -> throw new ProblemException(ProblemCode.MALFORMED_RECORD, "a change needs a known action");
        };
        if (after.build().equals(before)) {
            return ByteString.EMPTY;
        }
        vault.put(before, after.setChangedAt(now()).setLastChange(fingerprint).build());
        return Contract.WRITTEN;
    }

    /** Deletes a record without its owner, on an order that the caller has verified. */
    void erase(VaultRecord record, ByteString fingerprint) {
        vault.put(
                record,
                delete(record).setChangedAt(now()).setLastChange(fingerprint).build());
    }

    private VaultRecord.Builder put(VaultRecord before, VaultChange change, VaultMaterial material, String owner) {
        if (before.hasCreatedAt()) {
            throw new ProblemException(ProblemCode.ALREADY_EXISTS, "the id " + change.getId() + " has been used");
        }
        requireEpoch(change, 0, 0);
        return store(
                VaultRecord.newBuilder()
                        .setVersion(Records.VERSION)
                        .setId(change.getId())
                        .setOwner(owner)
                        .setCreatedAt(now()),
                change,
                material);
    }

    private VaultRecord.Builder rotate(VaultRecord record, VaultChange change, VaultMaterial material) {
        VaultEpoch current = record.getCurrent();
        requireEpoch(change, current.getNumber() + 1, current.getLayers() + 1);
        Records.require(
                change.getEpoch().getCoreHash().equals(current.getCoreHash()), "a rotation keeps the core's hash");
        if (record.hasPrevious() || current.getLayers() >= NestedCipher.MAX_LAYERS) {
            throw new ProblemException(
                    ProblemCode.WRONG_EPOCH,
                    record.hasPrevious()
                            ? "the last rotation of " + record.getId()
                                    + " is unfinished; read the record, and purge its previous epoch"
                            : "vault record " + record.getId() + " has " + NestedCipher.MAX_LAYERS
                                    + " layers; replace it with a fresh ciphertext");
        }
        ByteString updated = new NestedCipher(callers.transaction().channel(), new VaultId(record.getId()))
                .update(current.getNumber(), vault.material(record, current).getCiphertext(), material.getToken());
        vault.putMaterial(
                record,
                change.getEpoch(),
                material.toBuilder().clearToken().setCiphertext(updated).build());
        return record.toBuilder().setPrevious(current).setCurrent(change.getEpoch());
    }

    /** While a previous epoch is kept, the current one is unconfirmed, and is the one to replace. */
    private VaultRecord.Builder replace(VaultRecord record, VaultChange change, VaultMaterial material) {
        requireEpoch(change, record.getCurrent().getNumber() + 1, 0);
        VaultRecord.Builder after = store(record.toBuilder(), change, material);
        if (record.hasPrevious()) {
            vault.purge(after, record.getCurrent());
            return after;
        }
        return after.setPrevious(record.getCurrent());
    }

    private VaultRecord.Builder purge(VaultRecord record, VaultChange change) {
        requireNumber(change, record.getCurrent().getNumber());
        return withoutPrevious(record);
    }

    private VaultRecord.Builder delete(VaultRecord record) {
        VaultRecord.Builder after = withoutPrevious(record);
        if (record.hasCurrent()) {
            vault.purge(after, record.getCurrent());
        }
        return after.clearCurrent();
    }

    private VaultRecord.Builder withoutPrevious(VaultRecord record) {
        VaultRecord.Builder after = record.toBuilder().clearPrevious();
        if (record.hasPrevious()) {
            vault.purge(after, record.getPrevious());
        }
        return after;
    }

    private VaultRecord.Builder store(VaultRecord.Builder record, VaultChange change, VaultMaterial material) {
        int size = material.getCiphertext().size() - NestedCipher.OVERHEAD_BYTES;
        Records.require(size >= 0, "a ciphertext has at least " + NestedCipher.OVERHEAD_BYTES + " bytes");
        NestedCipher.requireFits(size);
        vault.putMaterial(
                record, change.getEpoch(), material.toBuilder().clearToken().build());
        return record.setSize(size).setCurrent(change.getEpoch());
    }

    /** What the owner signed for in the transient input, and nothing else of it. */
    private VaultMaterial material(Signed signed, VaultChange change) {
        VaultMaterial material = Arguments.input(callers.transaction(), VaultMaterial.parser());
        Records.require(
                VaultMaterials.hash(material).equals(change.getMaterialHash()),
                "the ciphertext, token or key is not the one that the owner signed for");
        Records.require(
                material.getOwnerKey().size() == VaultMaterials.OWNER_KEY_BYTES,
                "the owner's wrapped key has " + VaultMaterials.OWNER_KEY_BYTES + " bytes");
        VaultMaterial.Builder covered = VaultMaterial.newBuilder()
                .setCiphertext(material.getCiphertext())
                .setToken(material.getToken())
                .setOwnerKey(material.getOwnerKey())
                .addAllCopies(material.getCopiesList());
        return (material.getCopiesCount() == 0 ? covered : covered.setChange(signed)).build();
    }

    private static void requireEpoch(VaultChange change, long number, int layers) {
        requireNumber(change, number);
        VaultEpoch epoch = change.getEpoch();
        Records.require(epoch.getLayers() == layers, "epoch " + number + " would have " + layers + " layers");
        Records.require(epoch.getCoreHash().size() == Sha256.BYTES, "a core's hash has " + Sha256.BYTES + " bytes");
        Records.require(
                epoch.getReadersCount() <= SealedEnvelope.MAX_RECIPIENTS,
                "a record may have " + SealedEnvelope.MAX_RECIPIENTS + " readers");
        Records.require(
                epoch.getEnvelopeId().matches(epoch.getReadersCount() == 0 ? "" : "[0-9a-f]{32}"),
                "an epoch names an envelope exactly if it has readers");
        for (VaultReader reader : epoch.getReadersList()) {
            Records.require(
                    USER_ID.matcher(reader.getUserId()).matches(), "a reader's user id is a UUID in lower case");
            CertificateRef.of(reader.getIdentity());
        }
    }

    private static void requireNumber(VaultChange change, long number) {
        if (change.getEpoch().getNumber() != number) {
            throw new ProblemException(
                    ProblemCode.WRONG_EPOCH,
                    "the change to " + change.getId() + " is for epoch "
                            + change.getEpoch().getNumber() + ", and the record needs one for epoch " + number
                            + "; read it again");
        }
    }

    private Timestamp now() {
        return Timestamps.of(callers.transaction().time());
    }
}
