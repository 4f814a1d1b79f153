package io.pqtrust.client.internal.enrollment;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.PrekeyStock;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Wallet;
import io.pqtrust.client.WalletException;
import io.pqtrust.client.WalletException.Reason;
import io.pqtrust.client.internal.prekeys.PrekeyPublisher;
import io.pqtrust.client.internal.prekeys.PrekeyReplenisher;
import io.pqtrust.client.internal.prekeys.PrekeyStore;
import io.pqtrust.client.internal.transport.UserConnection;
import io.pqtrust.client.internal.wallet.WalletFile;
import io.pqtrust.client.internal.wallet.WalletLock;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.client.wallet.v1.PendingEnrollment;
import io.pqtrust.client.wallet.v1.StoredWallet;
import io.pqtrust.pki.x509.Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Renews a session's certificates, for the same keys, in the last third of their validity. The wallet's lock lets one
 * process do it, and the others find the result in the file. The earlier certificates stay valid, and stay in use
 * until the new ones are anchored.
 */
public final class AutomaticRenewal {
    /** A renewal blocks the user's call, so its own calls and waits get these shorter timeouts. */
    public static final Duration CALL_TIMEOUT = Duration.ofSeconds(5);

    public static final Duration ANCHOR_TIMEOUT = Duration.ofSeconds(15);

    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

    private final Enroller enroller;
    private final ReentrantLock busy = new ReentrantLock();
    private volatile boolean unfinished;
    private Instant nextAttempt = Instant.MIN;

    public AutomaticRenewal(Enroller enroller) {
        this.enroller = enroller;
    }

    /** The wallet with the certificates to use now: the argument itself, unless the file has others. */
    public UnlockedWallet reread(UnlockedWallet held) {
        WalletFile file = held.wallet().file();
        StoredWallet stored = file.read();
        Wallet newest = Wallet.of(file, stored);
        if (!userOf(newest).equals(userOf(held.wallet()))) {
            throw new WalletException(Reason.EXISTS, file.location() + " has been replaced by another user's wallet");
        }
        PendingEnrollment pending = stored.getPending();
        unfinished = pending.getRenewal() && pending.getCertified() && !pending.getSupersede();
        Wallet usable = Optional.of(stored)
                .filter(renewing -> unfinished)
                .map(renewing -> Wallet.of(file, withPreviousAsCurrent(renewing)))
                .filter(previous -> !isExpired(previous))
                .orElse(newest);
        if (usable.kem().serial().equals(held.wallet().kem().serial())
                && usable.kems().size() == held.wallet().kems().size()) {
            return held;
        }
        boolean hasKeys = Stream.of(newest.identity(), newest.kem())
                .allMatch(chain -> held.keys().stream()
                        .anyMatch(key ->
                                key.publicKey().equals(chain.certificate().publicKey())));
        return new UnlockedWallet(
                usable,
                hasKeys ? held.keys() : file.keys(stored, enroller.wallets().passwords()));
    }

    /** As {@link #reread}, after a renewal if one is due. After a failure, the next attempt waits for a while. */
    public UnlockedWallet renewIfDue(UnlockedWallet held, Consumer<String> warnings) {
        if (!(unfinished || isDue(held.wallet())) || !busy.tryLock()) {
            return held;
        }
        try {
            UnlockedWallet latest = reread(held);
            if (!needsWork(latest) || isPausing()) {
                return latest;
            }
            Certificate identity = latest.wallet().identity().certificate();
            nextAttempt = now().plus(Collections.min(
                    List.of(LONGEST_PAUSE, identity.validity().dividedBy(30))));
            return WalletLock.withLock(latest.wallet().file(), () -> {
                // Another process may have finished since the file was read.
                UnlockedWallet locked = reread(latest);
                return needsWork(locked) ? RefusedException.checking(() -> renew(locked, warnings)) : locked;
            });
        } catch (WalletException e) {
            if (e.reason() == Reason.BUSY) {
                return reread(held);
            }
            throw e;
        } finally {
            busy.unlock();
        }
    }

    private UnlockedWallet renew(UnlockedWallet user, Consumer<String> warnings) {
        WalletDraft draft = WalletDraft.forSameKeys(user);
        if (draft.stored().hasPending() && (!draft.isRenewal() || draft.replacesKeys())) {
            throw new WalletException(
                    Reason.UNFINISHED,
                    "a change of the keys in the " + user.wallet() + " was interrupted; repeat it to finish it");
        }
        Optional<PrekeyStock> stock = stockOf(user);
        new Renewer(enroller)
                .renew(draft, Optional.empty())
                .identity()
                .getWarningsList()
                .forEach(warnings);
        UnlockedWallet renewed = reread(user);
        // A stock belongs to a KEM certificate, so the size that the user chose has to be set again.
        // A deposit's stock of 0 was not the user's choice.
        stock.filter(earlier -> !earlier.getHosted())
                .map(PrekeyReplenisher::rememberedSize)
                .filter(size -> size != PrekeyReplenisher.DEFAULT_STOCK)
                .ifPresent(size ->
                        new PrekeyReplenisher(renewed, kex(renewed), enroller.settings()).topUp(OptionalInt.of(size)));
        return renewed;
    }

    /**
     * Also shows that kex-service is up and follows the ledger. Otherwise senders could come to find a new certificate
     * that has no prekeys.
     */
    private Optional<PrekeyStock> stockOf(UnlockedWallet user) {
        if (!enroller.kex().isConfigured()) {
            return Optional.empty();
        }
        try {
            return Optional.of(new PrekeyPublisher(
                            user, user.wallet().kem(), new PrekeyStore(user), kex(user), enroller.settings())
                    .stock());
        } catch (RefusedException e) {
            // kex-service does not know a user who is anchored as a digest.
            if (e.is(ProblemCode.UNKNOWN_CERTIFICATE)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private UserConnection kex(UnlockedWallet user) {
        return new UserConnection(enroller.kex(), user, enroller.settings());
    }

    /** The newest certificates stay in the wallet, to open whatever is sent to them. */
    private static StoredWallet withPreviousAsCurrent(StoredWallet stored) {
        return stored.toBuilder()
                .clearIdentityChains()
                .addAllIdentityChains(lastTwoSwapped(stored.getIdentityChainsList()))
                .clearKemChains()
                .addAllKemChains(lastTwoSwapped(stored.getKemChainsList()))
                .build();
    }

    private static List<String> lastTwoSwapped(List<String> chains) {
        List<String> swapped = new ArrayList<>(chains);
        Collections.swap(swapped, chains.size() - 1, Math.max(0, chains.size() - 2));
        return swapped;
    }

    /** A pause that ends further ahead than the longest possible one shows that the clock went back, and is ignored. */
    private boolean isPausing() {
        Instant now = now();
        return now.isBefore(nextAttempt) && !nextAttempt.isAfter(now.plus(LONGEST_PAUSE));
    }

    private boolean needsWork(UnlockedWallet user) {
        return (unfinished || isDue(user.wallet())) && !isExpired(user.wallet());
    }

    private boolean isDue(Wallet wallet) {
        return Stream.of(wallet.identity().certificate(), wallet.kem().certificate())
                .anyMatch(held ->
                        now().isAfter(held.notAfter().minus(held.validity().dividedBy(3))));
    }

    private boolean isExpired(Wallet wallet) {
        return now().isAfter(wallet.identity().certificate().notAfter());
    }

    private static Optional<UUID> userOf(Wallet wallet) {
        return wallet.identity().certificate().userId();
    }

    private Instant now() {
        return enroller.settings().clock().instant();
    }
}
