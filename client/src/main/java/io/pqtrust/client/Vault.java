package io.pqtrust.client;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.Formats;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.confidential.v1.VaultAction;
import io.pqtrust.api.confidential.v1.VaultEpoch;
import io.pqtrust.api.confidential.v1.VaultMaterial;
import io.pqtrust.api.confidential.v1.VaultReader;
import io.pqtrust.api.confidential.v1.VaultReading;
import io.pqtrust.api.confidential.v1.VaultRecord;
import io.pqtrust.client.confidential.VaultItem;
import io.pqtrust.client.internal.confidential.ContractConnection;
import io.pqtrust.client.internal.confidential.VaultLedger;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.vault.NestedCipher;
import io.pqtrust.pki.vault.VaultId;
import io.pqtrust.pki.x509.Serial;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Keeps a user's records, encrypted, in a private collection of the ledger. No service or peer sees their content or
 * their keys. A record of up to 1 MiB is written once; its key and its readers change with each rotation.
 *
 * <p>Owners and readers are users: each of a user's devices can do all that the user may.
 */
public final class Vault {
    private static final System.Logger LOG = System.getLogger(Vault.class.getName());

    private final ContractConnection contract;
    private final Session user;
    private final VaultLedger ledger;
    private final VaultKeyFinder finder;
    private final boolean forwardSecrecyRequired;

    /** A change that has committed, and who got its key. */
    private record Written(VaultRecord record, VaultAudience audience) {}

    private record Rotated(VaultRotation rotation, VaultAudience audience) {}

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
        this.finder = new VaultKeyFinder(contract, user);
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

    /** Stores a record, and sends its key to up to 256 readers. One who has a single device must first read it within 30 days. */
    public VaultRecord put(byte[] content, List<VerifiedUser> readers) {
        Arguments.required(content, "content");
        Arguments.required(readers, "readers");
        VaultId id = VaultId.random(userId());
        Written written = ContractConnection.withRecordId(
                "vault record",
                id,
                () -> store(id, VaultAction.VAULT_ACTION_PUT, 0, ByteString.copyFrom(content), readers));
        return includeLateDevices(id, written.audience()).orElse(written.record());
    }

    /** Opens a record, as its owner or as a reader of its current epoch. */
    public VaultItem get(VaultId id) {
        Arguments.required(id, "id");
        return open(id, ledger.read(id, false)).item();
    }

    /** The records that this user owns or may read, in no useful order, and unverified. */
    public Iterable<VaultRecord> list() {
        return ledger.list();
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
        Arguments.required(id, "id");
        Arguments.required(added, "added");
        Arguments.required(kept, "kept");
        Rotated rotated = rotateOnce(id, added, kept);
        VaultRotation rotation = rotated.rotation();
        return includeLateDevices(id, rotated.audience())
                .map(record -> new VaultRotation(record, rotation.readers(), rotation.dropped()))
                .orElse(rotation);
    }

    private Rotated rotateOnce(VaultId id, List<VerifiedUser> added, Predicate<VaultReader> kept) {
        VaultReading reading = ledger.read(id, false);
        if (!VaultKeyFinder.isOwners(reading)) {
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
        Written written = old.isCurrent() && old.epoch().getLayers() < NestedCipher.MAX_LAYERS
                ? update(id, old, readers)
                : store(id, VaultAction.VAULT_ACTION_REPLACE, next, old.item().content(), readers);
        return new Rotated(
                new VaultRotation(confirmEpoch(id, readBack(id, next)), readers, dropped), written.audience());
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

    private Written store(VaultId id, VaultAction action, long number, ByteString content, List<VerifiedUser> readers) {
        NestedCipher.Core core =
                RefusedException.checking(() -> keys(id).cipher().encrypt(number, content));
        return write(
                id,
                action,
                VaultEpoch.newBuilder().setNumber(number).setCoreHash(core.hash()),
                readers,
                key -> VaultMaterial.newBuilder().setCiphertext(core.ciphertextUnder(key)));
    }

    private Written update(VaultId id, Opened old, List<VerifiedUser> readers) {
        long number = old.epoch().getNumber();
        return write(
                id,
                VaultAction.VAULT_ACTION_ROTATE,
                VaultEpoch.newBuilder()
                        .setNumber(number + 1)
                        .setLayers(old.epoch().getLayers() + 1)
                        .setCoreHash(old.epoch().getCoreHash()),
                readers,
                key -> VaultMaterial.newBuilder()
                        .setToken(keys(id).cipher().token(number, old.material().getCiphertext(), old.key(), key)));
    }

    /** Makes an epoch under a new key, which goes to every device of the owner and of the readers. */
    private Written write(
            VaultId id,
            VaultAction action,
            VaultEpoch.Builder draft,
            List<VerifiedUser> readers,
            Function<Secret, VaultMaterial.Builder> encrypt) {
        VaultKeys keys = keys(id);
        Optional<SharedKey> sent =
                readers.isEmpty() ? Optional.empty() : Optional.of(keys.send(draft, readers, forwardSecrecyRequired));
        Secret key = sent.map(SharedKey::key).orElseGet(Secret::random);
        VaultEpoch epoch = draft.build();
        var audience = new VaultAudience(ledger, sent.map(SharedKey::peers).orElse(List.of()));
        VaultMaterial material = encrypt.apply(key)
                .setOwnerKey(keys.wrapForOwner(epoch, key))
                .addAllCopies(audience.copies(key, keys.copies(epoch)))
                .build();
        // A reader checks the change's signer through the envelope, so a renewal in between takes a new one.
        if (sent.isPresent()
                && !sent.get()
                        .envelope()
                        .sender()
                        .equals(user.renewedWallet().identity().ref())) {
            return write(id, action, draft.clearReaders().clearEnvelopeId(), readers, encrypt);
        }
        return new Written(ledger.change(id, action, epoch, material), audience);
    }

    /** Rotates if a device was invited while the epoch was under way. That has committed, so a failure is only logged. */
    private Optional<VaultRecord> includeLateDevices(VaultId id, VaultAudience audience) {
        try {
            return audience.hasGrown()
                    ? Optional.of(
                            rotateOnce(id, List.of(), reader -> true).rotation().record())
                    : Optional.empty();
        } catch (PqTrustException e) {
            LOG.log(
                    Level.WARNING,
                    "A device that was invited just now may not open vault record {0} until it is rotated: {1}",
                    id,
                    e.getMessage());
            return Optional.empty();
        }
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
                    || !VaultKeyFinder.isOwners(reading)) {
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
        VaultKeys.EpochKey held = finder.find(keys, epoch, reading);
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
