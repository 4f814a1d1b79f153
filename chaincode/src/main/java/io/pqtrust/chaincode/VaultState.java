package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.confidential.v1.VaultEpoch;
import io.pqtrust.api.confidential.v1.VaultMaterial;
import io.pqtrust.api.confidential.v1.VaultRecord;
import io.pqtrust.api.confidential.v1.VaultRecordOrBuilder;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.vault.VaultId;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/** PqVault's keys, and what is stored under each. */
record VaultState(WorldState state) {
    Optional<VaultRecord> find(VaultId id) {
        return new BufferedState(state).get("record/" + id, VaultRecord.parser());
    }

    VaultRecord record(VaultId id) {
        return find(id).orElseThrow(() -> new ProblemException(
                ProblemCode.UNKNOWN_VAULT_RECORD, "there is no vault record " + id + " on " + state.channel()));
    }

    VaultRecord live(VaultId id) {
        VaultRecord record = record(id);
        if (!record.hasCurrent()) {
            throw new ProblemException(
                    ProblemCode.UNKNOWN_VAULT_RECORD,
                    "vault record " + id + " was deleted at " + Timestamps.toInstant(record.getChangedAt()));
        }
        return record;
    }

    /** Also brings each user's list of records up to date. */
    void put(VaultRecord before, VaultRecord after) {
        state.put("record/" + after.getId(), after.toByteString());
        Set<String> were = users(before);
        Set<String> are = users(after);
        were.stream().filter(user -> !are.contains(user)).forEach(user -> state.delete(index(user) + after.getId()));
        are.stream()
                .filter(user -> !were.contains(user))
                .forEach(user -> state.put(index(user) + after.getId(), IndexPage.ENTRY));
    }

    IndexPage recordsOf(UUID user, String cursor, int size) {
        return IndexPage.read(state, index(user.toString()), cursor, size);
    }

    VaultMaterial material(VaultRecord record, VaultEpoch epoch) {
        ByteString stored = state.getPrivate(PqVault.COLLECTION, key(record, epoch))
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNAVAILABLE,
                        "this peer does not hold epoch " + epoch.getNumber() + " of vault record " + record.getId()));
        return Records.stored(VaultMaterial.parser(), stored.toByteArray());
    }

    void putMaterial(VaultRecordOrBuilder record, VaultEpoch epoch, VaultMaterial material) {
        state.putPrivate(PqVault.COLLECTION, key(record, epoch), material.toByteString());
    }

    void purge(VaultRecord.Builder record, VaultEpoch epoch) {
        if (!state.purge(PqVault.COLLECTION, key(record, epoch))) {
            record.setUnpurged(true);
        }
    }

    private static Set<String> users(VaultRecord record) {
        Set<String> users = new TreeSet<>();
        if (record.hasCurrent()) {
            users.add(record.getOwner().substring(record.getOwner().lastIndexOf('/') + 1));
            record.getCurrent().getReadersList().forEach(reader -> users.add(reader.getUserId()));
        }
        return users;
    }

    private static String index(String userId) {
        return "user/" + userId + "/";
    }

    /** Each epoch has its own key, since a purge removes every version of a key. */
    private static String key(VaultRecordOrBuilder record, VaultEpoch epoch) {
        return record.getId() + "/" + epoch.getNumber();
    }
}
