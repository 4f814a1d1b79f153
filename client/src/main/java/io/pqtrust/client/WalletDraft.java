package io.pqtrust.client;

import com.google.protobuf.ByteString;
import io.pqtrust.client.WalletException.Reason;
import io.pqtrust.client.wallet.v1.PendingEnrollment;
import io.pqtrust.client.wallet.v1.StoredWallet;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.x509.CertificateRequest;
import java.util.List;
import java.util.function.Consumer;

/** A wallet during its enrolment. Its keys are on the disk before any request, and each step before the next. */
final class WalletDraft {
    private final WalletFile file;
    private final List<PrivateKey> keys;
    private final boolean resumed;
    private StoredWallet stored;

    private WalletDraft(WalletFile file, StoredWallet stored, List<PrivateKey> keys, boolean resumed) {
        this.file = file;
        this.stored = stored;
        this.keys = keys;
        this.resumed = resumed;
    }

    /** Makes new keys, or takes up those of an interrupted enrolment with the same options. */
    static WalletDraft open(WalletFile file, EnrollmentOptions options, WalletPasswords passwords) {
        return file.exists() ? resume(file, options, passwords) : begin(file, options, passwords);
    }

    private static WalletDraft begin(WalletFile file, EnrollmentOptions options, WalletPasswords passwords) {
        PrivateKey identity = PrivateKey.generate(options.signature);
        PrivateKey kem = PrivateKey.generate(options.kem);
        List<PrivateKey> keys = List.of(identity, kem);
        StoredWallet stored = file.holding(keys, passwords)
                .setPending(PendingEnrollment.newBuilder()
                        .setIdempotencyKey(Connection.newIdempotencyKey())
                        .setProfile(options.profile)
                        .setIssuer(options.issuer)
                        .setIdentityRequest(ByteString.copyFrom(CertificateRequest.create(options.subject, identity)
                                .der()))
                        .setKemKey(ByteString.copyFrom(kem.publicKey().encoded())))
                .build();
        file.write(stored);
        return new WalletDraft(file, stored, keys, false);
    }

    private static WalletDraft resume(WalletFile file, EnrollmentOptions options, WalletPasswords passwords) {
        StoredWallet stored = file.read();
        if (!stored.hasPending()) {
            throw new WalletException(
                    Reason.EXISTS,
                    "the wallet %s exists; choose another name, or move %s away".formatted(file.name(), file.path()));
        }
        PendingEnrollment pending = stored.getPending();
        CertificateRequest request = identityRequest(file, pending);
        EnrollmentOptions begun = EnrollmentOptions.of(request.subject())
                .withSignature(request.publicKey().algorithm())
                .withKem(kemPublicKey(file, pending).algorithm())
                .withProfile(pending.getProfile())
                .withIssuer(pending.getIssuer());
        if (!begun.equals(options)) {
            throw new WalletException(
                    Reason.EXISTS,
                    "the wallet %s holds an unfinished enrolment of %s; repeat that to finish it, or choose another name"
                            .formatted(file.name(), begun));
        }
        return new WalletDraft(file, stored, file.keys(stored, passwords), true);
    }

    StoredWallet stored() {
        return stored;
    }

    void save(Consumer<StoredWallet.Builder> change) {
        StoredWallet.Builder changed = stored.toBuilder();
        change.accept(changed);
        file.write(changed.build());
        stored = changed.build();
    }

    /** Removes the keys, unless an earlier run may have had them certified. */
    void discardIfNew() {
        if (!resumed) {
            file.delete();
        }
    }

    PrivateKey identityKey() {
        return UnlockedWallet.find(
                keys, identityRequest(file, stored.getPending()).publicKey(), file);
    }

    PrivateKey kemKey() {
        return UnlockedWallet.find(keys, kemPublicKey(file, stored.getPending()), file);
    }

    Credential identity() {
        return file.credential(stored.getIdentityChains(0));
    }

    UnlockedWallet unlocked() {
        return new UnlockedWallet(file.wallet(stored), keys);
    }

    private static CertificateRequest identityRequest(WalletFile file, PendingEnrollment pending) {
        return file.decoding(
                () -> CertificateRequest.decode(pending.getIdentityRequest().toByteArray()));
    }

    private static PublicKey kemPublicKey(WalletFile file, PendingEnrollment pending) {
        return file.decoding(() -> PublicKey.decode(pending.getKemKey().toByteArray()));
    }
}
