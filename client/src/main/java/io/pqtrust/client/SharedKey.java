package io.pqtrust.client;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.record.v1.EnvelopeEntry;
import io.pqtrust.api.record.v1.PrekeyKind;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.PrekeyKinds;
import io.pqtrust.pki.envelope.SealedEnvelope;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The result of an exchange, at either end. */
public final class SharedKey {
    private final SealedEnvelope envelope;
    private final Secret key;
    private final String context;
    private final List<VerifiedUser> peers;
    private final Anchor anchor;

    SharedKey(SealedEnvelope envelope, Secret key, String context, List<VerifiedUser> peers, Anchor anchor) {
        this.envelope = envelope;
        this.key = key;
        this.context = context;
        this.peers = List.copyOf(peers);
        this.anchor = anchor;
    }

    public EnvelopeId id() {
        return envelope.id();
    }

    /** 32 bytes that only the sender and the recipients know. Once stored, they are all that {@link DataCipher#of} needs. */
    public Secret key() {
        return key;
    }

    /** The sender of a key that was received, who {@linkplain VerifiedUser#departure may have left} since, or the first recipient of one that was sent. */
    public VerifiedUser peer() {
        return peers.get(0);
    }

    /** The sender of a key that was received, or every recipient of one that was sent. */
    public List<VerifiedUser> peers() {
        return peers;
    }

    /** To how many users it was sent. */
    public int recipientCount() {
        return envelope.userCount();
    }

    /** Whether a prekey, of either kind, was used for every recipient. If not, a long-term key stolen later gives this one away. */
    public boolean isForwardSecret() {
        return envelope.isForwardSecret();
    }

    /**
     * The weakest kind of prekey among the recipients. A one-time prekey is deleted when its envelope is acknowledged,
     * and a fallback prekey once every envelope that used it is acknowledged or has expired.
     */
    public PrekeyKind prekeyKind() {
        return PrekeyKinds.of(envelope);
    }

    /** Of a key that was sent: the recipients who got it on a device for which there was no prekey. */
    public List<VerifiedUser> peersWithoutPrekey() {
        return peers.stream()
                .filter(peer -> peer.devices().stream()
                        .flatMap(device -> entryFor(device).stream())
                        .anyMatch(entry -> PrekeyId.in(entry).isEmpty()))
                .toList();
    }

    /** Of a key that was sent: the recipients' devices that were left out because they have no prekey, and cannot open it. */
    public List<VerifiedUser> unreachedDevices() {
        return peers.stream()
                .flatMap(peer -> peer.devices().stream())
                .filter(device -> entryFor(device).isEmpty())
                .toList();
    }

    private Optional<EnvelopeEntry> entryFor(VerifiedUser device) {
        return device.kem().flatMap(envelope::entryFor);
    }

    /** What the sender says the key is for. Only the holders of the key can read it. */
    public String context() {
        return context;
    }

    /** When the sender says it sealed the envelope. */
    public Instant time() {
        return envelope.time();
    }

    /** Until when the envelope can be received. The key itself does not expire. */
    public Instant expiresAt() {
        return envelope.expiresAt();
    }

    /** Where kex-service says the envelope is on the ledger. */
    public Anchor anchor() {
        return anchor;
    }

    /**
     * Encrypts and authenticates data, which every holder of the key can decrypt. It adds 49 bytes, and does not detect
     * replayed or reordered messages.
     */
    public byte[] encrypt(byte[] data) {
        Arguments.required(data, "data");
        return DataCipher.of(key).encrypt(data);
    }

    /** Also binds the message to associated data, which is not stored: decrypting takes the same again. */
    public byte[] encrypt(byte[] data, byte[] associatedData) {
        Arguments.required(data, "data");
        Arguments.required(associatedData, "associatedData");
        return DataCipher.of(key).encrypt(data, associatedData);
    }

    /** Makes the same kind of message in constant memory. It closes neither stream. */
    public void encrypt(InputStream data, OutputStream encrypted) throws IOException {
        Arguments.required(data, "data");
        Arguments.required(encrypted, "encrypted");
        DataCipher.of(key).encrypt(data, encrypted);
    }

    public void encrypt(InputStream data, OutputStream encrypted, byte[] associatedData) throws IOException {
        Arguments.required(data, "data");
        Arguments.required(encrypted, "encrypted");
        Arguments.required(associatedData, "associatedData");
        DataCipher.of(key).encrypt(data, encrypted, associatedData);
    }

    /** Refuses whatever {@link #encrypt} did not make under this key, at either end. */
    public byte[] decrypt(byte[] encrypted) {
        Arguments.required(encrypted, "encrypted");
        return DataCipher.of(key).decrypt(encrypted);
    }

    public byte[] decrypt(byte[] encrypted, byte[] associatedData) {
        Arguments.required(encrypted, "encrypted");
        Arguments.required(associatedData, "associatedData");
        return DataCipher.of(key).decrypt(encrypted, associatedData);
    }

    /** Decrypts in constant memory, through a temporary file, and writes nothing unless all of it is authentic. */
    public void decrypt(InputStream encrypted, OutputStream data) throws IOException {
        Arguments.required(encrypted, "encrypted");
        Arguments.required(data, "data");
        DataCipher.of(key).decrypt(encrypted, data);
    }

    public void decrypt(InputStream encrypted, OutputStream data, byte[] associatedData) throws IOException {
        Arguments.required(encrypted, "encrypted");
        Arguments.required(data, "data");
        Arguments.required(associatedData, "associatedData");
        DataCipher.of(key).decrypt(encrypted, data, associatedData);
    }

    /** Hex digits by which two people can compare keys without giving them away. */
    public String fingerprint() {
        return DataCipher.of(key).fingerprint();
    }

    SealedEnvelope envelope() {
        return envelope;
    }

    @Override
    public String toString() {
        return "the key of envelope " + id();
    }
}
