package io.pqtrust.client;

import com.google.protobuf.ByteString;
import io.pqtrust.api.kex.v1.GetPrekeyStockRequest;
import io.pqtrust.api.kex.v1.PrekeyServiceGrpc;
import io.pqtrust.api.kex.v1.PrekeyStock;
import io.pqtrust.api.kex.v1.PublishPrekeysRequest;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SignedPrekeys;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/** Keeps a user's prekeys on the ledger in stock. */
final class PrekeyKeeper {
    static final int DEFAULT_STOCK = 32;
    static final Duration LIFETIME = Duration.ofDays(120);

    /** One sender may spend a quarter. The ledger keeps the share, which is therefore how the stock is remembered. */
    private static final int SHARES = 4;

    private static final Duration BETWEEN_LOOKS = Duration.ofMinutes(10);

    private final UnlockedWallet user;
    private final UserConnection kex;
    private final Settings settings;
    private final PrekeyFiles files;
    private final ReentrantLock busy = new ReentrantLock();
    private volatile Instant nextLook = Instant.MIN;

    /** Why a top-up is considered. */
    private enum Occasion {
        ASKED,
        RECEIVED,
        /** Shows nothing about where the user receives, so prekeys that are not here are left to their owner. */
        SENT
    }

    PrekeyKeeper(UnlockedWallet user, UserConnection kex, Settings settings) {
        this.user = user;
        this.kex = kex;
        this.settings = settings;
        files = new PrekeyFiles(user);
    }

    /** Fills the stock, to a new size if one is given, and waits for the ledger. */
    PrekeyStock topUp(OptionalInt size) {
        int wanted = size.orElse(DEFAULT_STOCK);
        if (wanted < 0 || wanted > SignedPrekeys.MAX_KEYS || wanted % SHARES != 0) {
            throw new SettingsException(
                    "a stock of prekeys is a multiple of " + SHARES + " from 0 to " + SignedPrekeys.MAX_KEYS);
        }
        busy.lock();
        try {
            PrekeyStock first = stock();
            PrekeyStock stock = isPending(first) ? anchored() : first;
            return publishIfDue(stock, size, Occasion.ASKED) ? anchored() : stock;
        } finally {
            busy.unlock();
        }
    }

    void afterReceiving() {
        quietly(Occasion.RECEIVED);
    }

    void afterSending() {
        if (!settings.clock().instant().isBefore(nextLook)) {
            quietly(Occasion.SENT);
        }
    }

    private void quietly(Occasion occasion) {
        if (!busy.tryLock()) {
            return;
        }
        try {
            nextLook = settings.clock().instant().plus(BETWEEN_LOOKS);
            PrekeyStock stock = stock();
            if (!isPending(stock)) {
                publishIfDue(stock, OptionalInt.empty(), occasion);
            }
        } catch (PqTrustException e) {
            // The exchange has succeeded, and its key must not be lost over this. Senders are told of a lack of
            // prekeys.
        } finally {
            busy.unlock();
        }
    }

    private boolean publishIfDue(PrekeyStock stock, OptionalInt newSize, Occasion occasion) {
        files.deleteExpired(settings.clock().instant());
        int size = newSize.orElse(
                stock.hasShare()
                        ? SHARES * Math.min(Math.max(stock.getShare(), 0), SignedPrekeys.MAX_KEYS / SHARES)
                        : DEFAULT_STOCK);
        int share = size / SHARES;
        boolean lost = areLost(stock);
        if (lost && occasion == Occasion.SENT) {
            return false;
        }
        int left = lost ? 0 : stock.getAvailableCount();
        boolean low = occasion == Occasion.ASKED
                ? left < size || stock.getMostSpent() > 0
                : size > 0 && (2 * left <= size || 2 * stock.getMostSpent() >= share);
        if (!lost && !low && stock.hasShare() && share == stock.getShare()) {
            return false;
        }
        RefusedException.checking(() -> publish(Math.max(size - left, 0), share, lost || size == 0));
        return true;
    }

    /** As after a wallet was restored. The second look rules out a prekey that was spent and deleted since the first. */
    private boolean areLost(PrekeyStock stock) {
        List<ByteString> missing = stock.getAvailableList().stream()
                .filter(id -> !files.has(RefusedException.checking(() -> new PrekeyId(id))))
                .toList();
        return !missing.isEmpty() && !Collections.disjoint(missing, stock().getAvailableList());
    }

    /** The private halves are on the disk before anyone can learn of the public ones. */
    private PrekeyStock publish(int count, int share, boolean replaces) {
        CertificateChain kem = user.wallet().kem();
        int level = kem.certificate().publicKey().algorithm().level();
        Algorithm algorithm =
                1 <= level && level <= Catalogue.ML_KEM_768.level() ? Catalogue.ML_KEM_768 : Catalogue.ML_KEM_1024;
        List<PrivateKey> keys = Stream.generate(() -> PrivateKey.generate(algorithm))
                .limit(count)
                .toList();
        SignedPrekeys batch = SignedPrekeys.sign(
                kex.consortium(),
                SignedPrekeys.draft(
                                kem.registration(),
                                keys.stream().map(PrivateKey::publicKey).toList(),
                                settings.clock().instant(),
                                LIFETIME)
                        .setShare(share)
                        .setReplaces(replaces),
                user.identityKey());
        try {
            for (int index = 0; index < count; index++) {
                files.write(batch.ids().get(index), keys.get(index), batch.expiresAt(), kem);
            }
            return kex.call(
                    PrekeyServiceGrpc.getPublishPrekeysMethod(),
                    PublishPrekeysRequest.newBuilder().setBatch(batch.signed()).build());
        } catch (PqTrustException e) {
            if (!e.isInDoubt()) {
                batch.ids().forEach(files::delete);
            }
            throw e;
        }
    }

    private PrekeyStock anchored() {
        return new Anchoring(settings.anchorTimeout())
                .await("the prekey batch of", user.wallet().kem().serial(), this::stock, PrekeyStock::getAnchor);
    }

    private PrekeyStock stock() {
        return kex.call(
                PrekeyServiceGrpc.getGetPrekeyStockMethod(),
                GetPrekeyStockRequest.newBuilder()
                        .setSerial(user.wallet().kem().serial().toString())
                        .build());
    }

    private static boolean isPending(PrekeyStock stock) {
        return stock.getAnchor().getState() == AnchorState.ANCHOR_STATE_PENDING;
    }
}
