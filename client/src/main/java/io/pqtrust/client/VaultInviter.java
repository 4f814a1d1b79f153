package io.pqtrust.client;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.confidential.v1.VaultEpoch;
import io.pqtrust.api.confidential.v1.VaultReading;
import io.pqtrust.api.confidential.v1.VaultRecord;
import io.pqtrust.client.internal.confidential.ContractConnection;
import io.pqtrust.client.internal.confidential.VaultKeyEntries;
import io.pqtrust.client.internal.confidential.VaultLedger;
import io.pqtrust.client.wallet.v1.VaultHandover;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.vault.NestedCipher;
import io.pqtrust.pki.vault.SignedInvitationKey;
import io.pqtrust.pki.vault.VaultId;
import java.lang.System.Logger.Level;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;

/** Lets one invited device into a user's vault records, on every channel that has the vault and knows the user. */
final class VaultInviter {
    private static final System.Logger LOG = System.getLogger(VaultInviter.class.getName());

    /** What an epoch takes in a handover, and at most an owner apart from the name. */
    private static final int EPOCH_BYTES = 54;

    private static final int OWNER_BYTES = 8;

    private record Found(boolean owned, ByteString owner, VaultHandover.Epoch epoch) {}

    private final ContractConnection contracts;
    private final Session user;
    private final UUID device;
    private final Map<ByteString, Found> found = new LinkedHashMap<>();
    private final Map<String, String> unopened = new TreeMap<>();

    VaultInviter(ContractConnection contracts, Session user, UUID device) {
        this.contracts = contracts;
        this.user = user;
        this.device = device;
    }

    /**
     * Publishes an invitation key, for the epochs to come, and gives a binary {@link VaultHandover} of its private half
     * and the keys of the present ones. The first pass is the slow one, and must not use up that key's lifetime.
     */
    byte[] invite(int maxBytes, Consumer<String> warnings) {
        if (!contracts.isConfigured()) {
            warnings.accept("ledger-adapter has no address, so the device gets no keys to earlier vault records");
            return new byte[0];
        }
        PrivateKey key = SignedPrekeys.generateFor(user.wallet().kem().certificate());
        onEachChannel(this::gather);
        onEachChannel(ledger -> {
            ledger.setInvitationKey(device, Optional.of(key.publicKey()));
            gather(ledger);
        });
        unopened.entrySet().stream()
                .findFirst()
                .ifPresent(first -> warnings.accept("this device cannot open " + unopened.size()
                        + " of the vault records, so neither will the new one; of " + first.getKey() + ": "
                        + first.getValue()));
        return handover(key, maxBytes, warnings).toByteArray();
    }

    /** Keeps later epochs from a device that is removed while its invitation key lasts. The removal must not depend on it. */
    void withdraw() {
        try {
            if (contracts.isConfigured()) {
                onEachChannel(ledger -> ledger.setInvitationKey(device, Optional.empty()));
            }
        } catch (PqTrustException e) {
            LOG.log(
                    Level.WARNING,
                    "Device {0} may get vault keys until {1} minutes after its invitation: {2}",
                    device,
                    SignedInvitationKey.LIFETIME.toMinutes(),
                    e.getMessage());
        }
    }

    private void onEachChannel(Consumer<VaultLedger> step) {
        for (String channel : contracts.channel().getAllChannelsList()) {
            try {
                step.accept(new VaultLedger(contracts.on(channel), user));
            } catch (RefusedException e) {
                if (!e.is(ProblemCode.MISSING_DEPENDENCY)) {
                    throw e;
                }
            }
        }
    }

    /** An owner falls back on the previous epoch, so that goes too. */
    private void gather(VaultLedger ledger) {
        var finder = new VaultKeyFinder(ledger.contract(), user);
        UUID self = user.wallet().identity().certificate().userId().orElseThrow();
        for (VaultRecord record : ledger.list()) {
            VaultId id = VaultId.parse(record.getId());
            var keys = new VaultKeys(
                    user, new NestedCipher(ledger.contract().channel().getName(), id));
            boolean owner = id.belongsTo(self);
            for (boolean previous : owner && record.hasPrevious() ? List.of(true, false) : List.of(false)) {
                if (!found.containsKey(keys.locator(epoch(record, previous), owner))) {
                    gather(ledger, finder, keys, previous);
                }
            }
        }
    }

    /** A record that was deleted, rotated or taken from this user since it was listed needs no key. */
    private void gather(VaultLedger ledger, VaultKeyFinder finder, VaultKeys keys, boolean previous) {
        VaultId id = keys.cipher().id();
        VaultReading reading;
        try {
            VaultReading brief = ledger.readKeys(id, previous);
            reading = brief.getMaterial().getCopiesCount() == 0 ? brief : ledger.read(id, previous);
        } catch (RefusedException e) {
            if (e.is(ProblemCode.UNKNOWN_VAULT_RECORD)
                    || e.is(ProblemCode.WRONG_EPOCH)
                    || e.is(ProblemCode.NOT_A_PARTY)) {
                return;
            }
            throw e;
        }
        VaultEpoch epoch = epoch(reading.getRecord(), previous);
        try {
            VaultKeyEntries.Entry key = finder.find(keys, epoch, reading).entry();
            boolean owned = VaultKeyFinder.isOwners(reading);
            ByteString locator = keys.locator(epoch, owned);
            VaultHandover.Epoch handed = VaultHandover.Epoch.newBuilder()
                    .setLocator(locator)
                    .setKey(ByteString.copyFrom(key.secret().reveal()))
                    .build();
            found.put(locator, new Found(owned, key.owner(), handed));
            unopened.remove(id.toString());
        } catch (RefusedException e) {
            unopened.put(id.toString(), String.valueOf(e.getMessage()));
        }
    }

    private static VaultEpoch epoch(VaultRecord record, boolean previous) {
        return previous ? record.getPrevious() : record.getCurrent();
    }

    /** Anyone can name a user as a reader, so too many records must not stop the invitation, and owned ones go first. */
    private VaultHandover handover(PrivateKey invitationKey, int maxBytes, Consumer<String> warnings) {
        VaultHandover.Builder handover = VaultHandover.newBuilder()
                .setVersion(VaultKeyEntries.VERSION)
                .addInvitationKeys(ByteString.copyFrom(invitationKey.encoded().reveal()));
        Map<ByteString, VaultHandover.Owner.Builder> owners = new HashMap<>();
        int room = maxBytes - handover.build().getSerializedSize();
        int left = found.size();
        for (Found next : found.values().stream()
                .sorted(Comparator.comparing(Found::owned).reversed())
                .toList()) {
            room -= EPOCH_BYTES + (owners.containsKey(next.owner) ? 0 : OWNER_BYTES + next.owner.size());
            if (room < 0) {
                warnings.accept("an invitation has no room for the keys of " + left
                        + " of the vault records, which open on the new device once they are rotated");
                break;
            }
            owners.computeIfAbsent(
                            next.owner, name -> handover.addOwnersBuilder().setName(name))
                    .addEpochs(next.epoch);
            left--;
        }
        return handover.build();
    }
}
