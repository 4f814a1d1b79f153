package io.pqtrust.client.internal.confidential;

import com.google.protobuf.ByteString;
import io.pqtrust.client.internal.confidential.VaultKeyEntries.Entry;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.client.wallet.v1.VaultHandover;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.record.Records;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The vault keys that a device got with its invitation. They stay one entry in its store, however many they are. */
public final class InheritedKeys {
    private static final String ID = "inherited";

    private final Map<ByteString, Entry> epochs = new HashMap<>();
    private final List<PrivateKey> invitationKeys;

    private InheritedKeys(VaultHandover handover) {
        for (VaultHandover.Owner owner : handover.getOwnersList()) {
            for (VaultHandover.Epoch epoch : owner.getEpochsList()) {
                epochs.put(
                        epoch.getLocator(), new Entry(Secret.of(epoch.getKey().toByteArray()), owner.getName()));
            }
        }
        invitationKeys = handover.getInvitationKeysList().stream()
                .map(pkcs8 -> PrivateKey.decode(Secret.of(pkcs8.toByteArray())))
                .toList();
    }

    /** Adds a binary {@link VaultHandover}, which may be empty, to what the wallet has. It can be repeated. */
    public static void add(UnlockedWallet device, byte[] attachment) {
        VaultHandover held = read(device);
        VaultHandover given = parse(device, attachment);
        if (!held.getInvitationKeysList().containsAll(given.getInvitationKeysList())) {
            Secret both = Secret.of(held.toBuilder().mergeFrom(given).build().toByteArray());
            new VaultKeyEntries(device).put(ID, new Entry(both, ByteString.EMPTY), InheritedKeys::purpose);
        }
    }

    /** A device that nobody invited has none. */
    public static InheritedKeys of(UnlockedWallet device) {
        return new InheritedKeys(read(device));
    }

    public Optional<Entry> find(ByteString locator) {
        return Optional.ofNullable(epochs.get(locator));
    }

    /** They open the epochs that were made between an invitation and the enrolment. */
    public List<PrivateKey> invitationKeys() {
        return invitationKeys;
    }

    private static VaultHandover read(UnlockedWallet device) {
        return new VaultKeyEntries(device)
                .read(ID, InheritedKeys::purpose)
                .map(entry -> parse(device, entry.secret().reveal()))
                .orElse(VaultHandover.getDefaultInstance());
    }

    private static VaultHandover parse(UnlockedWallet device, byte[] bytes) {
        VaultHandover handover = Records.parse(VaultHandover.parser(), ByteString.copyFrom(bytes), "vault handover");
        new VaultKeyEntries(device).entries().requireKnown(ID, handover.getVersion(), VaultKeyEntries.VERSION);
        return handover;
    }

    private static Transcript purpose(byte[] noOwner) {
        return Transcript.of("vault handover").add(VaultKeyEntries.VERSION);
    }
}
