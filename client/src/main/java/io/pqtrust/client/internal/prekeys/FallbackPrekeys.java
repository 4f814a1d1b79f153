package io.pqtrust.client.internal.prekeys;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.kex.v1.FallbackPrekey;
import io.pqtrust.api.kex.v1.PrekeyStock;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.internal.transport.UserConnection;
import io.pqtrust.client.wallet.CertificateChain;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.client.wallet.WalletStore;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.envelope.KemKeyWrap;
import io.pqtrust.pki.envelope.PrekeyId;
import java.util.List;
import java.util.Optional;

/**
 * Rotates a user's fallback prekeys. A used one is replaced, and is deleted once the ledger accepts no more envelopes
 * for it and none is waiting. kex-service is trusted for that: by lying, it could only lose envelopes that it could
 * also have withheld.
 */
record FallbackPrekeys(UnlockedWallet user, PrekeyStore store, UserConnection kex, Settings settings) {
    /** The most prekeys that kex-service reports on in one call. */
    private static final int PER_CALL = 32;

    /** The private half, from this wallet or else from the user's deposit. */
    Optional<PrivateKey> read(PrekeyId id, CertificateChain kem) {
        return store.readFallback(id, kem)
                .or(() -> report(id)
                        .map(FallbackPrekey::getWrappedKey)
                        .filter(wrapped -> !wrapped.isEmpty())
                        .flatMap(KemKeyWrap.ofHostedPrekey(user.keyOf(kem), id)::unwrap)
                        .map(PrivateKey::decode));
    }

    /**
     * Deletes the prekeys that are no longer needed, replaces the used ones of earlier certificates, and returns the
     * current certificate's stock.
     */
    PrekeyStock review() {
        List<PrekeyId> held = store.fallbacks();
        PrekeyStock stock;
        int next = 0;
        do {
            List<PrekeyId> asked = held.subList(next, Math.min(next + PER_CALL, held.size()));
            stock = publisher(user.wallet().kem()).stock(asked);
            for (PrekeyId id : asked) {
                reportIn(stock, id).ifPresent(report -> review(id, report));
            }
            next += PER_CALL;
        } while (next < held.size());
        return stock;
    }

    /** After an acknowledgement: unless another envelope still needs the prekey, waits for its replacement and deletes it. */
    void finish(PrekeyId id, CertificateChain kem) {
        Optional<FallbackPrekey> report = report(id);
        if (report.filter(FallbackPrekeys::onlyLacksReplacement).isPresent()) {
            WalletStore.Lock lock = store.lock(settings.timeouts().anchor());
            try (lock) {
                report = awaitReplacement(id, kem);
            }
        }
        report.filter(FallbackPrekeys::isFinished).ifPresent(finished -> store.deleteFallback(id));
    }

    private Optional<FallbackPrekey> awaitReplacement(PrekeyId id, CertificateChain kem) {
        // Another replica may have replaced it while this one waited for the lock.
        Optional<FallbackPrekey> report = report(id);
        // The first wait may be for another batch that was on its way.
        for (int round = 0;
                round < 2
                        && report.filter(FallbackPrekeys::onlyLacksReplacement).isPresent();
                round++) {
            if (!replace(kem)) {
                break;
            }
            publisher(kem).anchored(settings.timeouts().anchor());
            report = report(id);
        }
        return report;
    }

    private void review(PrekeyId id, FallbackPrekey report) {
        if (isFinished(report)) {
            store.deleteFallback(id);
        } else if (report.getUsed() && !report.getRetired()) {
            List<CertificateChain> kems = user.wallet().kems();
            kems.subList(0, kems.size() - 1).stream()
                    .filter(earlier -> earlier.serial().toString().equals(report.getSerial()))
                    .forEach(this::replace);
        }
    }

    /** Whether a batch is now on its way. A certificate that is no longer good can publish none. */
    private boolean replace(CertificateChain kem) {
        PrekeyPublisher publisher = publisher(kem);
        try {
            if (!PrekeyPublisher.isPending(publisher.stock())) {
                publisher.publishFallback();
            }
            return true;
        } catch (RefusedException e) {
            if (e.is(ProblemCode.CERTIFICATE_EXPIRED)
                    || e.is(ProblemCode.CERTIFICATE_HELD)
                    || e.is(ProblemCode.CERTIFICATE_REVOKED)) {
                return false;
            }
            throw e;
        }
    }

    private Optional<FallbackPrekey> report(PrekeyId id) {
        return reportIn(publisher(user.wallet().kem()).stock(List.of(id)), id);
    }

    private static Optional<FallbackPrekey> reportIn(PrekeyStock stock, PrekeyId id) {
        return stock.getFallbacksList().stream()
                .filter(report -> report.getId().equals(id.bytes()))
                .findFirst();
    }

    private static boolean isFinished(FallbackPrekey report) {
        return report.getRetired() && report.getWaiting() == 0;
    }

    private static boolean onlyLacksReplacement(FallbackPrekey report) {
        return !report.getRetired() && report.getWaiting() == 0;
    }

    private PrekeyPublisher publisher(CertificateChain kem) {
        return new PrekeyPublisher(user, kem, store, kex, settings);
    }
}
