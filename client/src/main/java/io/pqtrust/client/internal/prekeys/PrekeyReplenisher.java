package io.pqtrust.client.internal.prekeys;

import static io.pqtrust.client.internal.prekeys.PrekeyPublisher.isPending;

import com.google.protobuf.ByteString;
import io.pqtrust.api.kex.v1.PrekeyStock;
import io.pqtrust.client.PqTrustException;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.SettingsException;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.internal.transport.UserConnection;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SignedPrekeys;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

/** Keeps a stock of one-time prekeys on the ledger for a user, and a fallback prekey that nobody has used. */
public final class PrekeyReplenisher {
    public static final int DEFAULT_STOCK = 32;

    /**
     * One sender may spend a quarter of the stock. The ledger stores that share, and the stock's size is derived from
     * it.
     */
    private static final int SHARES = 4;

    private static final Duration BETWEEN_LOOKS = Duration.ofMinutes(10);

    /** A login does not depend on the ledger, so it waits only briefly for a wallet's first fallback prekey. */
    private static final Duration AT_LOGIN = Duration.ofSeconds(5);

    private final Settings settings;
    private final UserConnection kex;
    private final PrekeyPublisher publisher;
    private final FallbackPrekeys fallbacks;
    private final PrekeyFiles oneTimeFiles;
    private final PrekeyFiles fallbackFiles;
    private final ReentrantLock busy = new ReentrantLock();
    private volatile Instant lastLook = Instant.EPOCH;

    /** Why a top-up is considered. */
    private enum Occasion {
        ASKED,
        RECEIVED,
        /** May be from another copy of the wallet than the one that receives, so it only helps a user with no fallback prekey. */
        LOGGED_IN
    }

    public PrekeyReplenisher(UnlockedWallet user, UserConnection kex, Settings settings) {
        this.settings = settings;
        this.kex = kex;
        publisher = new PrekeyPublisher(user, user.wallet().kem(), kex, settings);
        fallbacks = new FallbackPrekeys(user, kex, settings);
        oneTimeFiles = new PrekeyFiles(user);
        fallbackFiles = PrekeyFiles.ofFallbacks(user);
    }

    /** Fills the stock, to a new size if one is given, and waits for the ledger. */
    public PrekeyStock topUp(OptionalInt size) {
        int wanted = size.orElse(DEFAULT_STOCK);
        if (wanted < 0 || wanted > SignedPrekeys.MAX_KEYS || wanted % SHARES != 0) {
            throw new SettingsException(
                    "a stock of prekeys is a multiple of " + SHARES + " from 0 to " + SignedPrekeys.MAX_KEYS);
        }
        busy.lock();
        try {
            PrekeyStock first = review();
            PrekeyStock stock =
                    isPending(first) ? publisher.anchored(settings.timeouts().anchor()) : first;
            if (!publishIfDue(stock, size, Occasion.ASKED)) {
                return stock;
            }
            publisher.anchored(settings.timeouts().anchor());
            return review();
        } finally {
            busy.unlock();
        }
    }

    public void afterReceiving() {
        quietly(() -> look(Occasion.RECEIVED));
    }

    public void afterLogin(String audience) {
        if (audience.equals(settings.login().audience())) {
            lookIfDue(() -> true);
        } else {
            afterOtherUse();
        }
    }

    /** With no token for kex-service, looking costs a login, so only a wallet with no fallback prekey does. */
    public void afterOtherUse() {
        lookIfDue(() -> fallbackFiles.ids().isEmpty());
    }

    private void lookIfDue(BooleanSupplier worthwhile) {
        quietly(() -> {
            // The clock may have gone back since.
            Duration since =
                    Duration.between(lastLook, settings.clock().instant()).abs();
            if (since.compareTo(BETWEEN_LOOKS) >= 0 && worthwhile.getAsBoolean()) {
                look(Occasion.LOGGED_IN);
            }
        });
    }

    private void look(Occasion occasion) {
        lastLook = settings.clock().instant();
        PrekeyStock stock = review();
        if (!isPending(stock) && publishIfDue(stock, OptionalInt.empty(), occasion) && !stock.hasFallback()) {
            publisher.anchored(
                    Collections.min(List.of(AT_LOGIN, settings.timeouts().anchor())));
        }
    }

    private void quietly(Runnable upkeep) {
        // A top-up's own calls may log in.
        if (busy.isHeldByCurrentThread() || !busy.tryLock()) {
            return;
        }
        try {
            upkeep.run();
        } catch (PqTrustException e) {
            // What the user asked for must not fail over this. With no prekey, senders are refused and nothing leaks.
        } finally {
            busy.unlock();
        }
    }

    private PrekeyStock review() {
        PrekeyStock stock = fallbacks.review();
        Instant now = kex.safeDeletionTime();
        oneTimeFiles.deleteExpired(now);
        fallbackFiles.deleteExpired(now);
        return stock;
    }

    private boolean publishIfDue(PrekeyStock stock, OptionalInt newSize, Occasion occasion) {
        int size = newSize.orElseGet(() -> rememberedSize(stock));
        int share = size / SHARES;
        boolean resized = !stock.hasShare() || share != stock.getShare();
        if (size == 0) {
            boolean withdraws = newSize.isPresent() && (resized || (stock.hasFallback() && !stock.getHosted()));
            if (withdraws) {
                publisher.publishOneTime(0, 0, true);
            }
            return withdraws;
        }
        boolean lost = areLost(stock);
        if (occasion == Occasion.LOGGED_IN && (lost || (stock.hasFallback() && !isOfDeposit(stock)))) {
            return false;
        }
        int left = lost ? 0 : stock.getAvailableCount();
        boolean low = occasion == Occasion.ASKED
                ? left < size || stock.getMostSpent() > 0
                : 2 * left <= size || 2 * stock.getMostSpent() >= share;
        if (low || resized) {
            publisher.publishOneTime(Math.max(size - left, 0), share, lost);
        }
        boolean needsFallback = !stock.getHosted()
                && (lost || !stock.hasFallback() || stock.getFallback().getUsed() || isOfDeposit(stock));
        if (needsFallback) {
            publisher.publishFallback();
        }
        return low || resized || needsFallback;
    }

    /** A deposit sets the stock to 0, for as long as it lasts. */
    public static int rememberedSize(PrekeyStock stock) {
        if (stock.getShare() > 0) {
            return SHARES * Math.min(stock.getShare(), SignedPrekeys.MAX_KEYS / SHARES);
        }
        return stock.getHosted() || (stock.hasShare() && !isOfDeposit(stock)) ? 0 : DEFAULT_STOCK;
    }

    private static boolean isOfDeposit(PrekeyStock stock) {
        return !stock.getFallback().getWrappedKey().isEmpty();
    }

    /**
     * Whether published prekeys lack their private halves, as after a wallet was restored. Checking twice rules out a
     * prekey that was used and deleted in between.
     */
    private boolean areLost(PrekeyStock stock) {
        List<ByteString> missing = offeredByWallet(stock).stream()
                .map(id -> RefusedException.checking(() -> new PrekeyId(id)))
                .filter(id -> !oneTimeFiles.has(id) && !fallbackFiles.has(id))
                .map(PrekeyId::bytes)
                .toList();
        return !missing.isEmpty() && !Collections.disjoint(missing, offeredByWallet(publisher.stock()));
    }

    private static List<ByteString> offeredByWallet(PrekeyStock stock) {
        List<ByteString> ids = new ArrayList<>(stock.getAvailableList());
        if (stock.hasFallback() && !isOfDeposit(stock)) {
            ids.add(stock.getFallback().getId());
        }
        return ids;
    }
}
