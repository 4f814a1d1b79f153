package io.pqtrust.client.internal.enrollment;

import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.client.Enrolled;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.RekeyOptions;
import io.pqtrust.client.ca.Certificates;
import io.pqtrust.client.ca.Holder;
import io.pqtrust.client.internal.wallet.WalletFile;
import io.pqtrust.client.internal.wallet.WalletLock;
import io.pqtrust.client.wallet.CertificateChain;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.client.wallet.v1.StoredWallet;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.chain.Downgrades;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives a wallet new certificates, for the same keys or new ones. Like an enrolment, it can be taken up again. */
public record Renewer(Enroller enroller) {
    /** With no options, the keys stay. */
    public Enrolled renew(String name, Optional<RekeyOptions> rekey) {
        WalletFile file = enroller.wallets().file(name);
        // A wallet that does not exist should leave no lock behind.
        file.read();
        return WalletLock.withLock(
                file,
                () -> RefusedException.checking(
                        () -> renew(WalletDraft.reopen(file, enroller.wallets().passwords()), rekey)));
    }

    /** The same, for a caller who holds the wallet's lock. */
    public Enrolled renew(WalletDraft draft, Optional<RekeyOptions> rekey) {
        if (draft.stored().hasPending()) {
            boolean isTheSameWork = draft.isRenewal() && (rekey.isEmpty() || draft.replacesKeys());
            Enrolled finished = enroller.finish(draft, () -> certify(draft));
            if (isTheSameWork) {
                return finished;
            }
        }
        begin(draft, rekey);
        return enroller.finish(draft, () -> certify(draft));
    }

    private void begin(WalletDraft draft, Optional<RekeyOptions> rekey) {
        UnlockedWallet user = draft.unlocked();
        PrivateKey identity = rekey.map(options -> replacing(user.identityKey(), options.signature()))
                .orElseGet(user::identityKey);
        PrivateKey kem = rekey.map(options -> replacing(user.kemKey(), options.kem()))
                .orElseGet(() -> isWithdrawn(user.wallet().kem()) ? replacing(user.kemKey(), null) : user.kemKey());
        // The CA would refuse it only once the identity had been replaced.
        Downgrades.refuse(user.kemKey().algorithm(), kem.algorithm());
        String issuer = Certificates.status(
                        enroller.ca(), user.wallet().identity().serial())
                .getCertificate()
                .getIssuer();
        enroller.requireIssuable(issuer, "", kem.algorithm());
        draft.beginRenewal(
                identity, kem, rekey.filter(options -> !options.keepOld()).isPresent());
    }

    private Certificate certify(WalletDraft draft) {
        if (!draft.isRenewal()) {
            throw draft.unfinished();
        }
        UnlockedWallet user = draft.unlocked();
        try {
            return new Holder(enroller.ca(), user.identityKey())
                    .renew(user.wallet().identity().certificate(), draft.identityRequest());
        } catch (RefusedException e) {
            // The CA answers a repeat with the first certificate, so a refusal shows that there is none.
            draft.save(StoredWallet.Builder::clearPending);
            throw e;
        }
    }

    /** The CA does not certify a revoked KEM key again. */
    private boolean isWithdrawn(CertificateChain kem) {
        return Certificates.status(enroller.ca(), kem.serial()).getCertificate().hasRevocation();
    }

    private static PrivateKey replacing(PrivateKey old, @Nullable Algorithm algorithm) {
        return PrivateKey.generate(algorithm == null ? old.algorithm() : algorithm);
    }
}
