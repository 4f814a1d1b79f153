package io.pqtrust.client;

import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.confidential.v1.Call;
import io.pqtrust.api.confidential.v1.VaultChange;
import io.pqtrust.api.confidential.v1.VaultEpoch;
import io.pqtrust.api.confidential.v1.VaultReading;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.client.VaultKeys.EpochKey;
import io.pqtrust.client.internal.confidential.ContractConnection;
import io.pqtrust.client.internal.confidential.InheritedKeys;
import io.pqtrust.client.internal.trust.PinnedTrust;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.vault.KeyCopies;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds an epoch's key by whichever way it came to this device, and checks that the epoch is its owner's. */
final class VaultKeyFinder {
    /** The refusals of an envelope that say nothing against its sender. */
    private static final Set<ProblemCode> OUT_OF_REACH =
            Set.of(ProblemCode.ENVELOPE_EXPIRED, ProblemCode.PREKEY_DELETED, ProblemCode.NOT_A_PARTY);

    private final ContractConnection contract;
    private final Session user;
    private final Supplier<InheritedKeys> inherited;
    private final Supplier<PinnedTrust> trust;

    VaultKeyFinder(ContractConnection contract, Session user) {
        this.contract = contract;
        this.user = user;
        this.inherited = Suppliers.memoize(() -> InheritedKeys.of(user.user()));
        this.trust = Suppliers.memoize(contract::trust);
    }

    /** Only an owner is given the wrapped key. */
    static boolean isOwners(VaultReading reading) {
        return !reading.getMaterial().getOwnerKey().isEmpty();
    }

    EpochKey find(VaultKeys keys, VaultEpoch epoch, VaultReading reading) {
        return isOwners(reading) ? asOwner(keys, epoch, reading) : asReader(keys, epoch, reading);
    }

    /** What a device of the owner's made stays good after that device is stolen, so its status is not asked. */
    private EpochKey asOwner(VaultKeys keys, VaultEpoch epoch, VaultReading reading) {
        return keys.unwrapAsOwner(epoch, reading.getMaterial().getOwnerKey())
                .or(() -> inherited(keys, epoch, true))
                .or(() -> copy(keys, epoch, reading).map(key -> EpochKey.from(ownDevice(keys, epoch, reading), key)))
                .orElseThrow(() -> new RefusedException(
                        ProblemCode.ALTERED_FILE,
                        "the key of vault record " + keys.cipher().id() + " does not open with the " + user.wallet()
                                + ": the record was altered, or is under a KEM key that this wallet lacks. Rotate it on a"
                                + " device that opens it. If that key is lost, the record can only be deleted, though its"
                                + " readers can still read it"));
    }

    /** The envelope comes before the copy, so that it leaves the inbox and its prekey is deleted. */
    private EpochKey asReader(VaultKeys keys, VaultEpoch epoch, VaultReading reading) {
        try {
            return keys.kept(epoch).or(() -> inherited(keys, epoch, false)).orElseGet(() -> keys.receive(epoch));
        } catch (RefusedException e) {
            if (e.problem().filter(OUT_OF_REACH::contains).isEmpty()) {
                throw e;
            }
            return copy(keys, epoch, reading)
                    .map(key -> keys.keep(epoch, EpochKey.from(sender(keys, epoch, reading), key)))
                    .orElseThrow(() -> new RefusedException(
                            e.code(),
                            e.getMessage() + "; ask the owner to rotate "
                                    + keys.cipher().id() + ", which sends a new key",
                            e));
        }
    }

    private Optional<EpochKey> inherited(VaultKeys keys, VaultEpoch epoch, boolean owner) {
        return inherited.get().find(keys.locator(epoch, owner)).map(EpochKey::of);
    }

    /** Anyone can make a copy, so its key must decrypt the record before it is kept or handed over. */
    private Optional<Secret> copy(VaultKeys keys, VaultEpoch epoch, VaultReading reading) {
        UnlockedWallet device = user.user();
        List<PrivateKey> held = Stream.concat(
                        device.wallet().kems().stream().map(device::keyOf), inherited.get().invitationKeys().stream())
                .toList();
        KeyCopies copies = keys.copies(epoch);
        Optional<Secret> found = RefusedException.checking(() -> reading.getMaterial().getCopiesList().stream()
                .flatMap(given -> given.getCopiesList().stream())
                .flatMap(copy -> held.stream().flatMap(key -> copies.open(copy, key).stream()))
                .findFirst());
        found.ifPresent(key -> keys.cipher()
                .decrypt(epoch.getNumber(), reading.getMaterial().getCiphertext(), key, epoch.getCoreHash()));
        return found;
    }

    private VerifiedUser ownDevice(VaultKeys keys, VaultEpoch epoch, VaultReading reading) {
        return RefusedException.checking(() -> {
            Signed change = reading.getMaterial().getChange();
            VerifiedUser signer = trust.get()
                    .verifyCaller(
                            Purpose.VAULT_CHANGE,
                            change,
                            callThatMade(keys, epoch, change),
                            contract.channel(),
                            reading.getEvidence());
            VerifiedUser self = trust.get().verifyChain(user.wallet().identity().ref(), reading.getEvidence());
            requireOwners(signer.isSameUserAs(self) && keys.cipher().id().belongsTo(signer.userId()));
            return signer;
        });
    }

    /** Judged as the sender of the epoch's envelope is, so a key that has been stolen since is refused. */
    private VerifiedUser sender(VaultKeys keys, VaultEpoch epoch, VaultReading reading) {
        return RefusedException.checking(() -> {
            Signed change = reading.getMaterial().getChange();
            Call call = callThatMade(keys, epoch, change);
            VerifiedUser signer = user.pastSigner(
                    VaultKeys.envelopeOf(epoch),
                    CertificateRef.of(call.getSigner()),
                    Timestamps.toInstant(call.getTime()));
            Purpose.VAULT_CHANGE.verify(signer.consortium(), change, signer.identity());
            requireOwners(keys.cipher().id().belongsTo(signer.userId()));
            return signer;
        });
    }

    private static Call callThatMade(VaultKeys keys, VaultEpoch epoch, Signed signed) {
        VaultChange change = Purpose.VAULT_CHANGE.peek(signed, VaultChange.parser());
        requireOwners(change.getEpoch().equals(epoch)
                && change.getId().equals(keys.cipher().id().toString())
                && change.getCall().getChannel().equals(keys.cipher().channel()));
        return change.getCall();
    }

    private static void requireOwners(boolean holds) {
        ContractConnection.requireConsistent(holds, "an epoch that the vault record's owner did not sign");
    }
}
