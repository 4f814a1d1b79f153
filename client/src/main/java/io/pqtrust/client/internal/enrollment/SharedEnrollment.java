package io.pqtrust.client.internal.enrollment;

import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrustException;
import io.pqtrust.client.Wallet;
import io.pqtrust.client.WalletException;
import io.pqtrust.client.internal.Backoff;
import io.pqtrust.client.internal.wallet.WalletFile;
import io.pqtrust.client.wallet.v1.StoredWallet;
import java.time.Duration;

/** An enrolment that every replica asks for. One runs it, the others wait, and one of them finishes it if that one dies. */
public record SharedEnrollment(Enroller enroller) {
    public Wallet enrollIfAbsent(String name, EnrollmentOptions options) {
        WalletFile file = enroller.wallets().file(name);
        var waiting = new Backoff(
                Duration.ofMillis(100), enroller.settings().timeouts().anchor());
        while (!isEnrolled(file)) {
            try {
                return enroller.enroll(name, options).wallet();
            } catch (PqTrustException e) {
                boolean busy = e instanceof WalletException refusal && refusal.reason() == WalletException.Reason.BUSY;
                if (!(busy && waiting.pause()) && !isEnrolled(file)) {
                    throw e;
                }
            }
        }
        return enroller.wallets().read(name);
    }

    private static boolean isEnrolled(WalletFile file) {
        if (!file.exists()) {
            return false;
        }
        StoredWallet stored = file.read();
        return !stored.hasPending() || stored.getPending().getRenewal();
    }
}
