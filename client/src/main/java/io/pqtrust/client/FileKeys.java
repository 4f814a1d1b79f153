package io.pqtrust.client;

import com.google.protobuf.InvalidProtocolBufferException;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.Json;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.client.internal.wallet.WalletEntries;
import io.pqtrust.client.internal.wallet.WalletKeyWrap;
import io.pqtrust.client.wallet.WalletStore;
import io.pqtrust.client.wallet.v1.ReceivedKey;
import io.pqtrust.client.wallet.v1.ReceivedKeyFile;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.envelope.EnvelopeId;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keys of the signed files that this device has received. They are in the wallet's store, under its KEM key. */
public final class FileKeys {
    private static final int VERSION = 1;

    /** Ends the id of an entry that lies beside a key until its envelope has been acknowledged. */
    private static final String UNACKNOWLEDGED = "-unacknowledged";

    /** After these refusals an envelope can never be acknowledged. */
    private static final Set<ProblemCode> FINAL = Set.of(
            ProblemCode.ENVELOPE_EXPIRED,
            ProblemCode.UNKNOWN_ENVELOPE,
            ProblemCode.CERTIFICATE_REVOKED,
            ProblemCode.CERTIFICATE_EXPIRED);

    private final Session user;
    private final WalletEntries entries;

    FileKeys(Session user) {
        this.user = user;
        this.entries = user.wallet().entries(WalletStore.Kind.RECEIVED_KEY);
    }

    /** Oldest first. It needs no service. */
    public List<FileKey> list() {
        return entries.list("").entrySet().stream()
                .filter(entry -> !entry.getKey().endsWith(UNACKNOWLEDGED))
                .map(entry -> decode(entry.getKey(), entry.getValue()))
                .sorted(Comparator.comparing(FileKey::time))
                .toList();
    }

    /** Refuses with {@code unknown-key} if the wallet does not keep it. It needs no service. */
    public FileKey get(EnvelopeId id) {
        Arguments.required(id, "id");
        return find(id).orElseThrow(() -> unknown(id));
    }

    /**
     * Deletes a key, so that its file never opens here again, even for whoever steals the wallet. If the envelope has not
     * been acknowledged yet, that comes first, and needs kex-service.
     *
     * @return false if the envelope used a fallback prekey that the wallet still holds for others. The file can then be
     *     opened again until those are acknowledged or have expired
     */
    public boolean forget(EnvelopeId id) {
        Arguments.required(id, "id");
        if (entries.read(id.toString()).isEmpty()) {
            throw unknown(id);
        }
        Optional<FileKey> key;
        try {
            key = find(id);
        } catch (WalletException damaged) {
            key = Optional.empty();
        }
        finishAcknowledging(id);
        entries.delete(id.toString());
        return key.filter(this::isRecoverable).isEmpty();
    }

    Optional<FileKey> find(EnvelopeId id) {
        return entries.read(id.toString()).map(content -> decode(id.toString(), content));
    }

    /** Replicas that race store the same key, so the first entry stays. */
    void keep(FileKey key) {
        String id = key.id().toString();
        entries.create(id + UNACKNOWLEDGED, new byte[] {VERSION});
        entries.create(
                id,
                Json.print(ReceivedKeyFile.newBuilder()
                        .setVersion(VERSION)
                        .setWrapped(wrap().wrap(user.wallet().kem(), terms(id), key.encoded()))
                        .build()));
    }

    /**
     * An inbox does not show what an envelope is for, so whoever works through it acknowledges those of files too. Their
     * keys are kept, since the files could not be opened afterwards.
     */
    void keepAndAcknowledge(SharedKey received) {
        keep(FileKey.of(received));
        acknowledge(received);
    }

    void acknowledge(SharedKey received) {
        user.acknowledgeStored(received);
        entries.delete(received.id() + UNACKNOWLEDGED);
    }

    /** Does what a crash or an outage left undone, if anything. */
    void finishAcknowledging(EnvelopeId id) {
        if (entries.read(id + UNACKNOWLEDGED).isEmpty()) {
            return;
        }
        try {
            find(id).ifPresent(key -> {
                // The prekey goes whatever the service says, or the key could be recovered from the ledger.
                user.receiver().deleteOneTimePrekey(key.envelope());
                acknowledge(user.receive(id, key.key()));
            });
        } catch (RefusedException e) {
            if (e.problem().filter(FINAL::contains).isEmpty()) {
                throw e;
            }
            entries.delete(id + UNACKNOWLEDGED);
        }
    }

    /** For a key whose envelope has been acknowledged. */
    void delete(EnvelopeId id) {
        entries.delete(id.toString());
    }

    boolean isRecoverable(FileKey key) {
        return user.receiver().holdsFallbackPrekey(key.envelope());
    }

    private FileKey decode(String id, byte[] content) {
        try {
            var file = ReceivedKeyFile.newBuilder();
            Json.merge(content, file, Json.Unknown.SKIP);
            entries.requireKnown(id, file.getVersion(), VERSION);
            Secret plain = wrap().unwrap(terms(id), file.getWrapped())
                    .or(() -> {
                        // Another replica may have rekeyed the wallet.
                        user.reread();
                        return wrap().unwrap(terms(id), file.getWrapped());
                    })
                    .orElseThrow(() -> damaged(id, null));
            return new FileKey(ReceivedKey.parseFrom(plain.reveal()));
        } catch (ProblemException | InvalidProtocolBufferException e) {
            throw damaged(id, e);
        }
    }

    private WalletException damaged(String id, @Nullable Exception cause) {
        return new WalletException(
                WalletException.Reason.UNREADABLE,
                entries.locationOf(id) + " is damaged, or is another wallet's; restore it from a backup, or forget it",
                cause);
    }

    private RefusedException unknown(EnvelopeId id) {
        return new RefusedException(
                ProblemCode.UNKNOWN_KEY, "the " + user.wallet() + " keeps no key for the file of envelope " + id);
    }

    private WalletKeyWrap wrap() {
        return new WalletKeyWrap(user.user());
    }

    private static Transcript terms(String id) {
        return Transcript.of("received key").add(VERSION).add(id);
    }
}
