package io.pqtrust.client;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.Formats;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.confidential.v1.VaultAction;
import io.pqtrust.api.confidential.v1.VaultEpoch;
import io.pqtrust.api.confidential.v1.VaultListing;
import io.pqtrust.api.confidential.v1.VaultMaterial;
import io.pqtrust.api.confidential.v1.VaultReader;
import io.pqtrust.api.confidential.v1.VaultReading;
import io.pqtrust.api.confidential.v1.VaultRecord;
import io.pqtrust.client.confidential.VaultItem;
import io.pqtrust.client.internal.Pages;
import io.pqtrust.client.internal.confidential.ContractConnection;
import io.pqtrust.client.internal.confidential.VaultLedger;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.vault.NestedCipher;
import io.pqtrust.pki.vault.VaultId;
import io.pqtrust.pki.x509.Serial;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * Keeps a user's records, encrypted, in a private collection of the ledger. No service or peer sees their content or
 * their keys. A record of up to 1 MiB is written once; its key and its readers change with each rotation.
 */
public final class Vault {
    private final ContractConnection contract;
    private final Session user;
    private final VaultLedger ledger;
    private final boolean forwardSecrecyRequired;

    /** An epoch that has been decrypted. */
    private record Opened(VaultItem item, VaultEpoch epoch, VaultMaterial material, Secret key) {
        boolean isCurrent() {
            return epoch.equals(item.record().getCurrent());
        }
    }

    Vault(ContractConnection contract, Session user) {
        this(contract, user, true);
    }

    private Vault(ContractConnection contract, Session user, boolean forwardSecrecyRequired) {
        this.forwardSecrecyRequired = forwardSecrecyRequired;
        this.contract = contract;
        this.user = user;
        this.ledger = new VaultLedger(contract, user);
    }

    /** Returns a copy that uses this channel. The default is ledger-adapter's first. */
    public Vault onChannel(String channel) {
        Arguments.required(channel, "channel");
        return new Vault(contract.on(channel), user, forwardSecrecyRequired);
    }

    /**
     * Returns a copy that sends a record's key even to a reader who has no prekey, which is otherwise refused with
     * {@code no-prekey}. See {@link SendOptions#allowingNoForwardSecrecy}.
     */
    public Vault allowingNoForwardSecrecy() {
        return new Vault(contract, user, false);
    }

    /** Stores a record that only this user can read. */
    public VaultRecord put(byte[] content) {
        return put(content, List.of());
    }

    /** Stores a record, and sends its key to up to 256 readers. They must first read it within 30 days. */
    public VaultRecord put(byte[] content, List<VerifiedUser> readers) {
        Arguments.required(content, "content");
        Arguments.required(readers, "readers");
        VaultId id = VaultId.random(userId());
        return ContractConnection.withRecordId(
                "vault record",
                id,
                () -> store(id, VaultAction.VAULT_ACTION_PUT, 0, ByteString.copyFrom(content), readers));
    }

    /** Opens a record, as its owner or as a reader of its current epoch. */
    public VaultItem get(VaultId id) {
        Arguments.required(id, "id");
        return open(id, ledger.read(id, false)).item();
    }

    /** The records that this user owns or may read, in no useful order, and unverified. */
    public Iterable<VaultRecord> list() {
        return Pages.of(ledger::list, VaultListing::getRecordsList, VaultListing::getNextCursor);
    }

    /** Whether this user owns the record. */
    public boolean owns(VaultRecord record) {
        Arguments.required(record, "record");
        return VaultId.parse(record.getId()).belongsTo(userId());
    }

    /** Puts a record under a new key, for the same readers. Those who are revoked, held or expired are dropped. */
    public VaultRotation rotate(VaultId id) {
        Arguments.required(id, "id");
        return rotate(id, List.of(), reader -> true);
    }

    /** Puts a record under a new key, for exactly these readers. */
    public VaultRotation rotate(VaultId id, List<VerifiedUser> readers) {
        Arguments.required(id, "id");
        Arguments.required(readers, "readers");
        return rotate(id, readers, reader -> false);
    }

    /**
     * Puts a record under a new key, for the added readers and the current ones who are to be kept. After a failure at
     * any step the owner can still read the record, and the next rotation finishes this one.
     */
    public VaultRotation rotate(VaultId id, List<VerifiedUser> added, Predicate<VaultReader> kept) {
        VaultReading reading = ledger.read(id, false);
        if (reading.getMaterial().getOwnerKey().isEmpty()) {
            throw new RefusedException(ProblemCode.NOT_A_PARTY, "only its owner may rotate vault record " + id);
        }
        Opened old = open(id, reading);
        List<VerifiedUser> readers = new ArrayList<>(added);
        List<Serial> dropped = new ArrayList<>();
        for (VaultReader reader : old.epoch().getReadersList()) {
            if (kept.test(reader)
                    && added.stream()
                            .noneMatch(other -> other.userId().toString().equals(reader.getUserId()))) {
                requireCurrentReaders(id, old);
                current(reader)
                        .ifPresentOrElse(
                                readers::add,
                                () -> dropped.add(
                                        Serial.parse(reader.getIdentity().getSerial())));
            }
        }
        if (old.isCurrent()) {
            confirmEpoch(id, old);
        }
        long next = reading.getRecord().getCurrent().getNumber() + 1;
        if (old.isCurrent() && old.epoch().getLayers() < NestedCipher.MAX_LAYERS) {
            update(id, old, readers);
        } else {
            store(id, VaultAction.VAULT_ACTION_REPLACE, next, old.item().content(), readers);
        }
        return new VaultRotation(confirmEpoch(id, readBack(id, next)), readers, dropped);
    }

    /** The epoch before one that does not open may name readers whom the owner has dropped since. */
    private static void requireCurrentReaders(VaultId id, Opened old) {
        if (!old.isCurrent()) {
            throw new RefusedException(
                    ProblemCode.WRONG_EPOCH,
                    "the last rotation of " + id + " left an epoch that does not open, so its readers are not known;"
                            + " rotate it again, dropping all of them and adding those you want");
        }
    }

    private Opened readBack(VaultId id, long number) {
        Opened read = open(id, ledger.read(id, false), false);
        if (read.epoch().getNumber() != number) {
            throw new RefusedException(
                    ProblemCode.WRONG_EPOCH,
                    "epoch " + number + " of " + id + " was submitted, and the ledger shows epoch "
                            + read.epoch().getNumber()
                            + ": a peer is behind, or another rotation came after; rotate it again");
        }
        return read;
    }

    /** Purges every epoch. It can be repeated. */
    public VaultRecord delete(VaultId id) {
        Arguments.required(id, "id");
        return ledger.remove(id, VaultAction.VAULT_ACTION_DELETE, 0);
    }

    private VaultRecord store(
            VaultId id, VaultAction action, long number, ByteString content, List<VerifiedUser> readers) {
        VaultKeys keys = keys(id);
        NestedCipher.Core core = RefusedException.checking(() -> keys.cipher().encrypt(number, content));
        VaultEpoch.Builder epoch = VaultEpoch.newBuilder().setNumber(number).setCoreHash(core.hash());
        Secret key = keys.share(epoch, readers, forwardSecrecyRequired);
        return ledger.change(
                id,
                action,
                epoch.build(),
                VaultMaterial.newBuilder()
                        .setCiphertext(core.ciphertextUnder(key))
                        .setOwnerKey(keys.wrapForOwner(epoch.build(), key))
                        .build());
    }

    private void update(VaultId id, Opened old, List<VerifiedUser> readers) {
        VaultKeys keys = keys(id);
        VaultEpoch.Builder epoch = VaultEpoch.newBuilder()
                .setNumber(old.epoch().getNumber() + 1)
                .setLayers(old.epoch().getLayers() + 1)
                .setCoreHash(old.epoch().getCoreHash());
        Secret key = keys.share(epoch, readers, forwardSecrecyRequired);
        ledger.change(
                id,
                VaultAction.VAULT_ACTION_ROTATE,
                epoch.build(),
                VaultMaterial.newBuilder()
                        .setToken(keys.cipher()
                                .token(old.epoch().getNumber(), old.material().getCiphertext(), old.key(), key))
                        .setOwnerKey(keys.wrapForOwner(epoch.build(), key))
                        .build());
    }

    /** Tells the contract that the current epoch decrypts, so that it can purge the previous one. */
    private VaultRecord confirmEpoch(VaultId id, Opened current) {
        VaultRecord record = current.item().record();
        return record.hasPrevious()
                ? ledger.remove(
                        id, VaultAction.VAULT_ACTION_PURGE, current.epoch().getNumber())
                : record;
    }

    /** An owner whose last rotation left something that does not open falls back on the epoch before. */
    private Opened open(VaultId id, VaultReading reading) {
        try {
            return open(id, reading, false);
        } catch (RefusedException e) {
            if (!e.is(ProblemCode.ALTERED_FILE)
                    || !reading.getRecord().hasPrevious()
                    || reading.getMaterial().getOwnerKey().isEmpty()) {
                throw e;
            }
            return open(id, ledger.read(id, true), true);
        }
    }

    private Opened open(VaultId id, VaultReading reading, boolean previous) {
        VaultKeys keys = keys(id);
        VaultRecord record = reading.getRecord();
        if (Formats.isLater(record.getVersion(), Records.VERSION)) {
            throw new RefusedException(
                    ProblemCode.MALFORMED_RECORD,
                    Formats.later("vault record " + id, record.getVersion(), Records.VERSION));
        }
        VaultMaterial material = reading.getMaterial();
        VaultEpoch epoch = previous ? record.getPrevious() : record.getCurrent();
        VaultKeys.EpochKey held =
                material.getOwnerKey().isEmpty() ? keys.readers(epoch) : keys.owners(epoch, material.getOwnerKey());
        ByteString content = RefusedException.checking(() ->
                keys.cipher().decrypt(epoch.getNumber(), material.getCiphertext(), held.key(), epoch.getCoreHash()));
        return new Opened(new VaultItem(record, held.owner(), content, held.departure()), epoch, material, held.key());
    }

    /** Only a reader who has no good certificates is dropped. An outage or a stale view drops nobody. */
    private Optional<VerifiedUser> current(VaultReader reader) {
        Serial serial = Serial.parse(reader.getIdentity().getSerial());
        try {
            return user.directory()
                    .findAgain(
                            new Person(reader.getOrganisation(), UUID.fromString(reader.getUserId())),
                            CertificateRef.of(reader.getIdentity()))
                    .filter(found -> found.kem().isPresent());
        } catch (RefusedException e) {
            throw new RefusedException(
                    e.code(),
                    "the reader " + serial + " cannot be verified, so try again or drop that reader: " + e.getMessage(),
                    e);
        }
    }

    private UUID userId() {
        return user.wallet().identity().certificate().userId().orElseThrow();
    }

    private VaultKeys keys(VaultId id) {
        return new VaultKeys(user, new NestedCipher(contract.channel().getName(), id));
    }
}
