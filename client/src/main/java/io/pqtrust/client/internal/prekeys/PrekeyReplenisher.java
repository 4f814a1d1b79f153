package io.pqtrust.client.internal.prekeys;

import static io.pqtrust.client.internal.prekeys.PrekeyPublisher.isPending;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.PrekeyStock;
import io.pqtrust.client.PqTrustException;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.WalletException;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.internal.transport.UserConnection;
import io.pqtrust.client.wallet.CertificateChain;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.client.wallet.WalletStore;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SignedPrekeys;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Keeps a stock of one-time prekeys on the ledger for a user, and a fallback prekey that nobody has used. */
public final class PrekeyReplenisher {
    public static final int DEFAULT_STOCK = 8;

    private static final System.Logger LOG = System.getLogger(PrekeyReplenisher.class.getName());

    /** A session is busy once it has received this many keys within {@link #BUSY_PERIOD}. */
    private static final int BUSY = 8;

    private static final Duration BUSY_PERIOD = Duration.ofDays(1);

    private static final int FIRST_BUSY_STOCK = 32;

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
    private final PrekeyStore store;
    private final CopyDetector copies;
    private final ReentrantLock busy = new ReentrantLock();
    private final AtomicBoolean queued = new AtomicBoolean();
    private final AtomicInteger received = new AtomicInteger();
    private volatile Instant countingSince = Instant.EPOCH;
    private volatile Instant lastLookOnReceiving = Instant.EPOCH;
    private volatile Consumer<String> warnings = warning -> LOG.log(System.Logger.Level.WARNING, warning);
    private volatile boolean hasFallback;
    private volatile Instant lastLook = Instant.EPOCH;

    /** Why a top-up is considered. */
    private enum Occasion {
        ASKED,
        /** The user says that no other copy of the wallet is in use. */
        ASKED_TO_REPLACE,
        RECEIVED,
        /** May be from another copy of the wallet than the one that receives, so it only helps a user with no fallback prekey. */
        LOGGED_IN
    }

    public PrekeyReplenisher(UnlockedWallet user, UserConnection kex, Settings settings) {
        this.settings = settings;
        this.kex = kex;
        store = new PrekeyStore(user);
        publisher = new PrekeyPublisher(user, user.wallet().kem(), store, kex, settings);
        fallbacks = new FallbackPrekeys(user, store, kex, settings);
        copies = new CopyDetector(user.wallet());
    }

    /** Tells this listener, in place of the log, when the wallet seems to be restored or copied. */
    public void onWarning(Consumer<String> listener) {
        warnings = listener;
    }

    /** The private half of the prekey that an envelope's entry names. */
    public Optional<PrivateKey> read(PrekeyId id, boolean fallback, CertificateChain kem) {
        return fallback ? fallbacks.read(id, kem) : store.readOneTime(id, kem);
    }

    public boolean hasFallback(PrekeyId id) {
        return store.hasFallback(id);
    }

    public void deleteOneTime(PrekeyId id) {
        store.deleteOneTime(id);
    }

    /** After an acknowledgement: deletes a fallback prekey that no other envelope needs, once it has been replaced. */
    public void releaseFallback(PrekeyId id, CertificateChain kem) {
        if (store.hasFallback(id)) {
            busy.lock();
            try {
                fallbacks.finish(id, kem);
            } finally {
                busy.unlock();
            }
        }
    }

    /** Fills the stock, to a new size if one is given, and waits for the ledger. */
    public PrekeyStock topUp(OptionalInt size) {
        return topUp(size, Occasion.ASKED);
    }

    /** The same, and replaces prekeys that are not in this store even if another copy of the wallet published them. */
    public PrekeyStock replace() {
        return topUp(OptionalInt.empty(), Occasion.ASKED_TO_REPLACE);
    }

    private PrekeyStock topUp(OptionalInt size, Occasion occasion) {
        int wanted = size.orElse(DEFAULT_STOCK);
        if (wanted < 0 || wanted > SignedPrekeys.MAX_KEYS || wanted % SHARES != 0) {
            throw Arguments.invalid(
                    "a stock of prekeys is a multiple of " + SHARES + " from 0 to " + SignedPrekeys.MAX_KEYS);
        }
        busy.lock();
        try {
            WalletStore.Lock lock = store.lock(settings.timeouts().anchor());
            try (lock) {
                PrekeyStock first = fallbacks.review();
                PrekeyStock stock = isPending(first)
                        ? publisher.anchored(settings.timeouts().anchor())
                        : first;
                if (!publishIfDue(stock, deleteExpired(), size, occasion, warnings)) {
                    return stock;
                }
                publisher.anchored(settings.timeouts().anchor());
                return fallbacks.review();
            }
        } finally {
            busy.unlock();
        }
    }

    /**
     * Looks at the stock if the service says that it is low, and otherwise now and then. A busy session does so in the
     * background. Any other may be about to end, as a command's is.
     */
    public void afterReceiving(boolean low, Executor background) {
        Instant now = settings.clock().instant();
        if (hasPassed(BUSY_PERIOD, countingSince)) {
            countingSince = now;
            received.set(0);
        }
        int count = received.updateAndGet(earlier -> Math.min(earlier + 1, SignedPrekeys.MAX_KEYS));
        if (!low && !hasPassed(BETWEEN_LOOKS, lastLookOnReceiving)) {
            return;
        }
        lastLookOnReceiving = now;
        if (count < BUSY) {
            quietly(() -> look(Occasion.RECEIVED, warnings));
        } else if (queued.compareAndSet(false, true)) {
            background.execute(() -> {
                try {
                    quietly(() -> look(Occasion.RECEIVED, warnings));
                } finally {
                    queued.set(false);
                }
            });
        }
    }

    /**
     * If the other prekeys are lost too, they must be replaced before more envelopes are lost with them.
     *
     * @return the refusal, with its cause if that has come to light
     */
    public RefusedException afterMissingPrekey(RefusedException refusal) {
        List<String> causes = new ArrayList<>();
        quietly(() -> look(Occasion.RECEIVED, causes::add));
        return causes.isEmpty()
                ? refusal
                : new RefusedException(
                        ProblemCode.PREKEY_DELETED.text(), refusal.getMessage() + "; " + causes.get(0), refusal);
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
        if (!hasFallback) {
            lookIfDue(() -> {
                hasFallback = !store.fallbacks().isEmpty();
                return !hasFallback;
            });
        }
    }

    private void lookIfDue(BooleanSupplier worthwhile) {
        quietly(() -> {
            if (hasPassed(BETWEEN_LOOKS, lastLook) && worthwhile.getAsBoolean()) {
                look(Occasion.LOGGED_IN, warnings);
            }
        });
    }

    /** Leaves the work to another replica that is at it. */
    private void look(Occasion occasion, Consumer<String> listener) {
        lastLook = settings.clock().instant();
        store.tryLock().ifPresent(lock -> {
            try (lock) {
                PrekeyStock stock = fallbacks.review();
                Set<PrekeyId> held = deleteExpired();
                if (!isPending(stock)
                        && publishIfDue(stock, held, OptionalInt.empty(), occasion, listener)
                        && !stock.hasFallback()) {
                    publisher.anchored(Collections.min(
                            List.of(AT_LOGIN, settings.timeouts().anchor())));
                }
            } catch (WalletException e) {
                listener.accept(String.valueOf(e.getMessage()));
            }
        });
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

    /** The clock may have gone back since. */
    private boolean hasPassed(Duration period, Instant since) {
        return Duration.between(since, settings.clock().instant()).abs().compareTo(period) >= 0;
    }

    private Set<PrekeyId> deleteExpired() {
        return store.deleteExpired(kex.safeDeletionTime());
    }

    private boolean publishIfDue(
            PrekeyStock stock, Set<PrekeyId> held, OptionalInt newSize, Occasion occasion, Consumer<String> listener) {
        int size = newSize.orElseGet(() -> grown(rememberedSize(stock)));
        int share = size / SHARES;
        boolean resized = !stock.hasShare() || share != stock.getShare();
        if (size == 0) {
            boolean withdraws = newSize.isPresent() && (resized || (stock.hasFallback() && !stock.getHosted()));
            if (withdraws) {
                publisher.publishOneTime(0, 0, true);
            }
            return withdraws;
        }
        boolean lost = areLost(stock, held);
        if (occasion == Occasion.LOGGED_IN && (lost || (stock.hasFallback() && !isOfDeposit(stock)))) {
            return false;
        }
        boolean unexplained = lost && occasion != Occasion.ASKED_TO_REPLACE;
        if (unexplained) {
            copies.requireFirstReplacement();
        }
        if (!stock.hasShare() && !stock.hasFallback() && !stock.getHosted()) {
            // Only the first stock shares a batch with the fallback prekey, since release 0.1.0 cannot read such a
            // batch.
            publisher.publishBoth(size, share);
            return true;
        }
        int left = lost ? 0 : stock.getAvailableCount();
        boolean low = occasion == Occasion.ASKED
                ? left < size || stock.getMostSpent() > 0
                : 2 * left <= size || stock.getMostSpent() >= spentBeforeTopUp(share);
        if (lost) {
            publisher.replaceLost(size, share, held);
            copies.noteReplacement();
        } else if (low || resized) {
            publisher.publishOneTime(Math.max(size - left, 0), share, false);
        }
        if (unexplained) {
            listener.accept(copies.warning());
        }
        boolean needsFallback = !stock.getHosted()
                && (lost || !stock.hasFallback() || stock.getFallback().getUsed() || isOfDeposit(stock));
        if (needsFallback) {
            publisher.publishFallback();
        }
        return low || resized || needsFallback;
    }

    /** Half of the share, but two if it allows that, since a batch takes as much room on the ledger as three prekeys. */
    private static int spentBeforeTopUp(int share) {
        return Math.min(share, Math.max(2, (share + 1) / 2));
    }

    /** A busy session's stock grows with what it receives, so that the ledger holds few prekeys that nobody wants. */
    private int grown(int size) {
        int count = received.get();
        return size == 0 || count < BUSY
                ? size
                : Math.max(
                        size,
                        Math.min(SignedPrekeys.MAX_KEYS, Math.max(FIRST_BUSY_STOCK, Integer.highestOneBit(2 * count))));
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
    private boolean areLost(PrekeyStock stock, Set<PrekeyId> held) {
        List<ByteString> missing = offeredByWallet(stock).stream()
                .map(id -> RefusedException.checking(() -> new PrekeyId(id)))
                .filter(id -> !held.contains(id))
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
