package io.pqtrust.client.internal.enrollment;

import com.google.protobuf.ByteString;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.Wallet;
import io.pqtrust.client.WalletException;
import io.pqtrust.client.WalletException.Reason;
import io.pqtrust.client.WalletPasswords;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.client.internal.wallet.WalletFile;
import io.pqtrust.client.wallet.CertificateChain;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.client.wallet.v1.PendingEnrollment;
import io.pqtrust.client.wallet.v1.StoredWallet;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A wallet during an enrolment or a renewal. Its keys are stored before any request, and each step before the next. */
final class WalletDraft {
    private final WalletFile file;
    private final WalletPasswords passwords;
    private final boolean resumed;
    private List<PrivateKey> keys;
    private StoredWallet stored;
    private boolean continuedInThisRun;

    private WalletDraft(
            WalletFile file, StoredWallet stored, List<PrivateKey> keys, WalletPasswords passwords, boolean resumed) {
        this.file = file;
        this.stored = stored;
        this.keys = keys;
        this.passwords = passwords;
        this.resumed = resumed;
    }

    /** Unlocks a wallet that exists. Its password is asked for once, and also protects any key that is added. */
    static WalletDraft reopen(WalletFile file, WalletPasswords passwords) {
        StoredWallet stored = file.read();
        WalletPasswords own = stored.hasEncryptedKeys()
                ? passwords.toUnlock(file.name()).map(WalletPasswords::of).orElseGet(WalletPasswords::none)
                : WalletPasswords.none();
        return new WalletDraft(file, stored, file.keys(stored, own), own, true);
    }

    /** A wallet that is unlocked already. It needs no password, and so cannot be given another key. */
    static WalletDraft forSameKeys(UnlockedWallet user) {
        WalletFile file = user.wallet().file();
        WalletPasswords unknown = name -> {
            throw new WalletException(
                    Reason.PASSWORD_NEEDED, "the wallet " + name + " needs a new KEM key; renew it yourself");
        };
        return new WalletDraft(file, file.read(), user.keys(), unknown, true);
    }

    /**
     * Makes new keys, or takes up those of an interrupted enrolment with the same options. A wallet that is finished
     * gets new keys only from a code that continues its own user.
     */
    static WalletDraft open(WalletFile file, EnrollmentOptions options, WalletPasswords passwords) {
        if (!file.exists()) {
            return begin(file, options, passwords);
        }
        if (!isContinuedBy(file, options)) {
            return resume(file, options, passwords);
        }
        WalletDraft draft = reopen(file, passwords);
        PrivateKey identity = PrivateKey.generate(options.signature());
        PrivateKey kem = PrivateKey.generate(options.kem());
        draft.add(
                identity,
                kem,
                pending(options.subject(), identity, kem)
                        .setProfile(options.profile())
                        .setIssuer(options.issuer()));
        draft.continuedInThisRun = true;
        return draft;
    }

    /** The code is open, so any earlier attempt with it came to nothing, and can be dropped. */
    private static boolean isContinuedBy(WalletFile file, EnrollmentOptions options) {
        if (options.continuedUser().isEmpty()) {
            return false;
        }
        StoredWallet stored = file.read();
        return stored.getIdentityChainsCount() > 0
                && Wallet.of(file, stored)
                        .identity()
                        .certificate()
                        .userId()
                        .map(UUID::toString)
                        .equals(Optional.of(options.continuedUser()));
    }

    private static WalletDraft begin(WalletFile file, EnrollmentOptions options, WalletPasswords passwords) {
        PrivateKey identity = PrivateKey.generate(options.signature());
        PrivateKey kem = PrivateKey.generate(options.kem());
        List<PrivateKey> keys = List.of(identity, kem);
        StoredWallet stored = file.withKeys(keys, passwords)
                .setPending(pending(options.subject(), identity, kem)
                        .setProfile(options.profile())
                        .setIssuer(options.issuer()))
                .build();
        file.create(stored);
        return new WalletDraft(file, stored, keys, passwords, false);
    }

    private static WalletDraft resume(WalletFile file, EnrollmentOptions options, WalletPasswords passwords) {
        requireResumable(file, options);
        return reopen(file, passwords);
    }

    /** Refuses a wallet that exists, unless it holds an unfinished enrolment with these options. */
    static void requireResumable(WalletFile file, EnrollmentOptions options) {
        StoredWallet stored = file.read();
        if (!stored.hasPending() || stored.getPending().getRenewal()) {
            throw file.alreadyExists();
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
    }

    private static PendingEnrollment.Builder pending(Name subject, PrivateKey identity, PrivateKey kem) {
        return PendingEnrollment.newBuilder()
                .setIdempotencyKey(Connection.newIdempotencyKey())
                .setIdentityRequest(ByteString.copyFrom(
                        CertificateRequest.create(subject, identity).der()))
                .setKemKey(ByteString.copyFrom(kem.publicKey().encoded()));
    }

    void beginRenewal(PrivateKey identity, PrivateKey kem, boolean supersede) {
        Name subject = Wallet.of(file, stored).identity().certificate().subject();
        add(identity, kem, pending(subject, identity, kem).setRenewal(true).setSupersede(supersede));
    }

    /** Old keys are kept, since they open what was sent to them. */
    private void add(PrivateKey identity, PrivateKey kem, PendingEnrollment.Builder pending) {
        List<PrivateKey> all = Stream.concat(keys.stream(), Stream.of(identity, kem))
                .distinct()
                .toList();
        if (all.equals(keys)) {
            save(wallet -> wallet.setPending(pending));
            return;
        }
        StoredWallet holding = file.withKeys(all, passwords).build();
        save(wallet -> wallet.clearKeys().mergeFrom(holding).setPending(pending));
        keys = all;
    }

    boolean isRenewal() {
        return stored.getPending().getRenewal();
    }

    boolean replacesKeys() {
        return !identityRequest().publicKey().equals(renewed().certificate().publicKey());
    }

    /** The identity that a renewal starts from. */
    CertificateChain renewed() {
        return file.credential(stored.getIdentityChains(
                stored.getIdentityChainsCount() - (stored.getPending().getCertified() ? 2 : 1)));
    }

    CertificateRequest identityRequest() {
        return identityRequest(file, stored.getPending());
    }

    WalletException unfinished() {
        return file.unfinished();
    }

    StoredWallet stored() {
        return stored;
    }

    void save(Consumer<StoredWallet.Builder> change) {
        StoredWallet.Builder changed = stored.toBuilder();
        change.accept(changed);
        file.replace(stored, changed.build());
        stored = changed.build();
    }

    /** After a refusal: removes a new wallet, and frees a continued one. What an earlier run may have had certified stays. */
    void discardIfNew() {
        if (!resumed) {
            file.delete();
        } else if (continuedInThisRun) {
            save(StoredWallet.Builder::clearPending);
        }
    }

    PrivateKey identityKey() {
        return UnlockedWallet.find(keys, identityRequest().publicKey(), file);
    }

    PrivateKey kemKey() {
        return UnlockedWallet.find(keys, kemPublicKey(file, stored.getPending()), file);
    }

    CertificateChain identity() {
        return file.credential(stored.getPending().getIdentityChain());
    }

    UnlockedWallet unlocked() {
        return new UnlockedWallet(Wallet.of(file, stored), keys);
    }

    private static CertificateRequest identityRequest(WalletFile file, PendingEnrollment pending) {
        return file.decoding(
                () -> CertificateRequest.decode(pending.getIdentityRequest().toByteArray()));
    }

    private static PublicKey kemPublicKey(WalletFile file, PendingEnrollment pending) {
        return file.decoding(() -> PublicKey.decode(pending.getKemKey().toByteArray()));
    }
}
