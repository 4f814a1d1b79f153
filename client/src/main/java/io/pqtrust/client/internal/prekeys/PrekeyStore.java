package io.pqtrust.client.internal.prekeys;

import com.google.protobuf.InvalidProtocolBufferException;
import io.pqtrust.api.Json;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.client.WalletException;
import io.pqtrust.client.WalletException.Reason;
import io.pqtrust.client.internal.Backoff;
import io.pqtrust.client.internal.wallet.WalletEntries;
import io.pqtrust.client.internal.wallet.WalletKeyWrap;
import io.pqtrust.client.wallet.CertificateChain;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.client.wallet.WalletStore;
import io.pqtrust.client.wallet.WalletStore.Kind;
import io.pqtrust.client.wallet.v1.PrekeyFile;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SignedPrekeys;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The private halves of a user's prekeys, in the wallet's store, each encrypted under a key derived from the wallet's
 * KEM key. The kinds are kept apart, so that no envelope can pass a fallback prekey off as one-time and have it deleted.
 */
public final class PrekeyStore {
    private static final int VERSION = 1;
    private static final Pattern ID = Pattern.compile("[0-9a-f]{64}");

    /** Starts a one-time prekey, which is binary. A fallback prekey is JSON, as each prekey of release 0.1.0 is. */
    private static final byte VERSION_TAG = 8;

    private final WalletKeyWrap wrap;
    private final WalletEntries oneTime;
    private final WalletEntries fallback;

    public PrekeyStore(UnlockedWallet user) {
        wrap = new WalletKeyWrap(user);
        oneTime = user.wallet().entries(Kind.ONE_TIME_PREKEY);
        fallback = user.wallet().entries(Kind.FALLBACK_PREKEY);
    }

    /** Whoever decides to publish holds this, so that replicas do not all fill the same gap. Reading needs no lock. */
    Optional<WalletStore.Lock> tryLock() {
        return oneTime.tryLock();
    }

    WalletStore.Lock lock(Duration timeout) {
        var waiting = new Backoff(Duration.ofMillis(20), timeout);
        Optional<WalletStore.Lock> lock = tryLock();
        while (lock.isEmpty() && waiting.pause()) {
            lock = tryLock();
        }
        return lock.orElseThrow(() -> new WalletException(
                Reason.BUSY, "another top-up of the prekeys of " + oneTime.wallet() + " is running; wait for it"));
    }

    /** Returns once the private halves of the batch, given in its order, are stored. */
    void add(SignedPrekeys batch, List<PrivateKey> keys, CertificateChain holder) {
        Map<String, byte[]> entries = new LinkedHashMap<>();
        for (PrekeyId id : batch.oneTime()) {
            PrivateKey key = keys.get(entries.size());
            entries.put(
                    id.toString(), wrapped(id, key, batch.expiresAt(id), holder).toByteArray());
        }
        oneTime.put(entries);
        batch.fallback()
                .ifPresent(id -> fallback.put(
                        id.toString(),
                        Json.print(wrapped(id, keys.get(keys.size() - 1), batch.expiresAt(id), holder))));
    }

    /** Takes back a batch that was never published. */
    void remove(SignedPrekeys batch) {
        oneTime.delete(batch.oneTime().stream().map(PrekeyId::toString).toList());
        batch.fallback().ifPresent(this::deleteFallback);
    }

    public Optional<PrivateKey> readOneTime(PrekeyId id, CertificateChain holder) {
        return read(oneTime, id, holder);
    }

    Optional<PrivateKey> readFallback(PrekeyId id, CertificateChain holder) {
        return read(fallback, id, holder);
    }

    /** Returns once the key is gone from the store. */
    public void deleteOneTime(PrekeyId id) {
        oneTime.delete(id.toString());
    }

    void deleteFallback(PrekeyId id) {
        fallback.delete(id.toString());
    }

    boolean hasFallback(PrekeyId id) {
        return fallback.read(id.toString()).isPresent();
    }

    List<PrekeyId> fallbacks() {
        return fallback.list("").keySet().stream()
                .filter(ID.asMatchPredicate())
                .map(PrekeyId::parse)
                .toList();
    }

    /**
     * Deletes what has expired. No envelope outlives its prekey, so this needs no service's word.
     *
     * @return the prekeys that are left, of both kinds
     */
    public Set<PrekeyId> deleteExpired(Instant now) {
        Set<PrekeyId> left = new HashSet<>();
        for (WalletEntries entries : List.of(oneTime, fallback)) {
            List<String> expired = new ArrayList<>();
            entries.list("").forEach((id, content) -> {
                if (hasExpired(now, entries, id, content)) {
                    expired.add(id);
                } else if (ID.matcher(id).matches()) {
                    left.add(PrekeyId.parse(id));
                }
            });
            entries.delete(expired);
        }
        return left;
    }

    private PrekeyFile wrapped(PrekeyId id, PrivateKey key, Instant expiresAt, CertificateChain holder) {
        return PrekeyFile.newBuilder()
                .setVersion(VERSION)
                .setExpiresAt(expiresAt.getEpochSecond())
                .setWrappedKey(wrap.wrap(holder, purpose(id), key.encoded()))
                .build();
    }

    private Optional<PrivateKey> read(WalletEntries entries, PrekeyId id, CertificateChain holder) {
        String name = id.toString();
        try {
            return entries.read(name)
                    .map(content -> wrap.unwrap(
                                    holder,
                                    purpose(id),
                                    parse(entries, name, content).getWrappedKey())
                            .orElseThrow(
                                    () -> new ProblemException(ProblemCode.ALTERED_FILE, "its key does not unwrap")))
                    .map(PrivateKey::decode);
        } catch (ProblemException e) {
            // Another process may have been overwriting it.
            if (entries.read(name).isEmpty()) {
                return Optional.empty();
            }
            throw new WalletException(
                    Reason.UNREADABLE, "cannot read the prekey in " + entries.locationOf(name) + ": it is damaged", e);
        }
    }

    private static boolean hasExpired(Instant now, WalletEntries entries, String id, byte[] content) {
        try {
            return parse(entries, id, content).getExpiresAt() < now.getEpochSecond();
        } catch (ProblemException | WalletException notOurs) {
            return false;
        }
    }

    private static PrekeyFile parse(WalletEntries entries, String id, byte[] content) {
        var prekey = PrekeyFile.newBuilder();
        try {
            if (content.length > 0 && content[0] == VERSION_TAG) {
                prekey.mergeFrom(content);
            } else {
                Json.merge(content, prekey, Json.Unknown.SKIP);
            }
        } catch (InvalidProtocolBufferException e) {
            throw new ProblemException(ProblemCode.MALFORMED_FILE, "it is not a prekey");
        }
        entries.requireKnown(id, prekey.getVersion(), VERSION);
        if (prekey.getVersion() != VERSION) {
            throw new ProblemException(ProblemCode.MALFORMED_FILE, "it has no version");
        }
        return prekey.build();
    }

    private static Transcript purpose(PrekeyId id) {
        return Transcript.of("prekey file").add(VERSION).add(id.bytes().toByteArray());
    }
}
