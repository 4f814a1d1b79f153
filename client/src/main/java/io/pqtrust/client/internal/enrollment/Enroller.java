package io.pqtrust.client.internal.enrollment;

import static io.pqtrust.api.ca.v1.Anchoring.ANCHORING_DIGEST;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.AlgorithmServiceGrpc;
import io.pqtrust.api.ca.v1.AnswerEnrollmentRequest;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.CertificateStatus;
import io.pqtrust.api.ca.v1.CheckEnrollmentRequest;
import io.pqtrust.api.ca.v1.CodeServiceGrpc;
import io.pqtrust.api.ca.v1.CreateCodeRequest;
import io.pqtrust.api.ca.v1.CreateEnrollmentRequest;
import io.pqtrust.api.ca.v1.Enrollment;
import io.pqtrust.api.ca.v1.EnrollmentServiceGrpc;
import io.pqtrust.api.ca.v1.GetAlgorithmRequest;
import io.pqtrust.api.ca.v1.GetCertificateStatusRequest;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.v1.Verification;
import io.pqtrust.client.Enrolled;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrustException;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Wallet;
import io.pqtrust.client.WalletException;
import io.pqtrust.client.ca.Certificates;
import io.pqtrust.client.ca.Codes;
import io.pqtrust.client.ca.Holder;
import io.pqtrust.client.internal.AnchorWaiter;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.internal.confidential.InheritedKeys;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.client.internal.wallet.WalletFile;
import io.pqtrust.client.internal.wallet.WalletLock;
import io.pqtrust.client.wallet.CertificateChain;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.client.wallet.Wallets;
import io.pqtrust.client.wallet.v1.PendingEnrollment;
import io.pqtrust.client.wallet.v1.StoredWallet;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.record.CodeText;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes a user from no keys to two anchored certificates, by steps that can each be repeated safely. */
public record Enroller(Connection ca, Connection kex, Wallets wallets, Settings settings) {
    public Enrolled enroll(String name, EnrollmentOptions given) {
        WalletFile file = wallets.file(name);
        EnrollmentOptions options = resolved(given);
        return WalletLock.withLock(file, () -> {
            if (!file.exists() || !options.continuedUser().isEmpty()) {
                requireIssuable(options);
            }
            Optional<CodeText> invitation = Optional.ofNullable(options.code())
                    .filter(code -> code.attachmentKey().isPresent());
            if (invitation.isPresent() && !options.continuedUser().isEmpty() && file.exists()) {
                requireNoLiveDevice(file);
            }
            return RefusedException.checking(() -> {
                WalletDraft draft = WalletDraft.open(file, options, wallets.passwords());
                return finish(
                        draft,
                        () -> certifyIdentity(draft, options.code()),
                        user -> invitation.ifPresent(code -> InheritedKeys.add(user, attachment(user, code))));
            });
        });
    }

    /** An invitation may bring a device back into its own wallet, but would leave a live one's certificates unused. */
    private void requireNoLiveDevice(WalletFile file) {
        StoredWallet stored = file.read();
        if (stored.getIdentityChainsCount() == 0) {
            return;
        }
        CertificateStatus status = Certificates.status(
                        ca, Wallet.of(file, stored).identity().serial())
                .getCertificate()
                .getStatus();
        if (status == CertificateStatus.CERTIFICATE_STATUS_ACTIVE
                || status == CertificateStatus.CERTIFICATE_STATUS_HELD) {
            throw file.alreadyExists();
        }
    }

    private byte[] attachment(UnlockedWallet user, CodeText invitation) {
        if (!user.wallet().identity().certificate().deviceId().equals(Optional.of(invitation.deviceId()))) {
            throw new WalletException(
                    WalletException.Reason.UNFINISHED,
                    "the " + user.wallet() + " was enrolled with another code; repeat that to finish it");
        }
        return new DeviceCalls(ca, user, settings.clock()).attachment(invitation);
    }

    public List<String> check(String name, EnrollmentOptions given) {
        WalletFile file = wallets.file(name);
        EnrollmentOptions options = resolved(given);
        if (file.exists()) {
            WalletDraft.requireResumable(file, options);
        } else {
            requireIssuable(options);
        }
        var terms = CreateCodeRequest.newBuilder()
                .setSubject(options.subject().toString())
                .setProfile(options.profile())
                .setIssuer(options.issuer());
        return ca.callAsOperator(
                        CodeServiceGrpc.getCheckEnrollmentMethod(),
                        CheckEnrollmentRequest.newBuilder()
                                .setTerms(terms)
                                .setSignatureAlgorithm(options.signature().name())
                                .setKemAlgorithm(options.kem().name())
                                .build())
                .getWarningsList();
    }

    /** Checks the settings, and fills in what a code fixes. */
    public EnrollmentOptions resolved(EnrollmentOptions options) {
        if (options.code() == null) {
            ca.operatorToken();
        }
        if (kex.isConfigured()) {
            kex.requireConfidential();
        }
        return options.code() == null
                ? options
                : options.under(new Codes(ca).lookUp(options.code().reveal()));
    }

    /** Asks first, since a KEM or a profile that is refused later would leave a certificate with no use. */
    public EnrollmentOptions requireIssuable(EnrollmentOptions options) {
        requireIssuable(options.issuer(), options.profile(), options.kem());
        return options;
    }

    public void requireIssuable(String issuer, String profile, Algorithm kem) {
        Verification issuable = ca.callAsAnyone(
                        AlgorithmServiceGrpc.getGetAlgorithmMethod(),
                        GetAlgorithmRequest.newBuilder()
                                .setName(kem.name())
                                .setIssuer(issuer)
                                .setProfile(profile)
                                .build())
                .getIssuable();
        if (!issuable.getValid()) {
            throw new RefusedException(issuable.getCode(), issuable.getReason(), null);
        }
    }

    /** Runs the steps that the draft has not completed yet. */
    Enrolled finish(WalletDraft draft, Supplier<Certificate> certifyIdentity) {
        return finish(draft, certifyIdentity, user -> {});
    }

    private Enrolled finish(
            WalletDraft draft, Supplier<Certificate> certifyIdentity, Consumer<UnlockedWallet> onceCertified) {
        if (!draft.stored().getPending().getCertified()) {
            certify(draft, certifyIdentity);
        }
        UnlockedWallet user = draft.unlocked();
        onceCertified.accept(user);
        Enrolled enrolled = draft.isRenewal() ? warnIfShorter(awaitUsable(user), draft.renewed()) : awaitUsable(user);
        if (draft.stored().getPending().getSupersede()) {
            CertificateChain old = draft.renewed();
            new Holder(ca, user.keyOf(old)).revoke(old.certificate(), RevocationReason.REVOCATION_REASON_SUPERSEDED);
        }
        draft.save(StoredWallet.Builder::clearPending);
        return enrolled;
    }

    /** The CA says this only in its answer to the renewal itself, which an interrupted run no longer has. */
    private static Enrolled warnIfShorter(Enrolled renewal, CertificateChain old) {
        var next = renewal.wallet().identity().certificate();
        if (renewal.identity().getWarningsCount() > 0
                || next.validity().compareTo(old.certificate().validity()) >= 0) {
            return renewal;
        }
        Certificate warned = renewal.identity().toBuilder()
                .addWarnings("the certificate ends at " + next.notAfter()
                        + ", after less time than the one it renews, because its profile allows no more")
                .build();
        return new Enrolled(renewal.wallet(), warned, renewal.kem());
    }

    /** Waits until others can find the user, and send keys with forward secrecy. */
    public Enrolled awaitUsable(UnlockedWallet user) {
        var anchoring = new AnchorWaiter(settings.timeouts());
        Certificate identity = anchored(user.wallet().identity(), anchoring);
        Certificate kem = anchored(user.wallet().kem(), anchoring);
        // A certificate that is anchored as a digest never reaches kex-service's directory.
        if (identity.getAnchoring() != ANCHORING_DIGEST) {
            KexRegistration.complete(user, ca, kex, settings);
        }
        return new Enrolled(user.wallet(), identity, kem);
    }

    private void certify(WalletDraft draft, Supplier<Certificate> certifyIdentity) {
        if (draft.stored().getPending().getIdentityChain().isEmpty()) {
            CertificateChain identity =
                    CertificateChain.of(certifyIdentity.get().getPem()).requireHolds(draft.identityKey());
            draft.save(stored -> stored.getPendingBuilder().setIdentityChain(identity.pem()));
        }
        CertificateChain identity = draft.identity();
        CertificateChain kem = CertificateChain.of(certifyKem(draft).getPem()).requireHolds(draft.kemKey());
        if (!kem.certificate().isBoundTo(identity.certificate())) {
            throw new RefusedException(
                    ProblemCode.INVALID_CHAIN,
                    "the CA's " + kem.certificate() + " is not bound to the identity that asked for it");
        }
        draft.save(stored -> stored.addIdentityChains(identity.pem())
                .addKemChains(kem.pem())
                .getPendingBuilder()
                .clearIdentityChain()
                .setCertified(true));
    }

    /**
     * Waits for any one channel, so that a channel that is down stops no enrolment. The CA's public status has no
     * names, so they are filled in from the certificate.
     */
    private Certificate anchored(CertificateChain credential, AnchorWaiter anchoring) {
        Certificate.Builder view = anchoring
                .await(
                        "certificate",
                        credential.serial(),
                        wait -> ca.callAsAnyone(
                                        CertificateServiceGrpc.getGetCertificateStatusMethod(),
                                        GetCertificateStatusRequest.newBuilder()
                                                .setSerial(credential.serial().toString())
                                                .setWaitMillis(wait)
                                                .setWaitForAnyChannel(true)
                                                .build())
                                .getCertificate(),
                        Certificate::getAnchor)
                .toBuilder()
                .setPem(credential.pem())
                .setSubject(credential.certificate().subject().toString());
        credential.certificate().userId().ifPresent(id -> view.setUserId(id.toString()));
        credential.certificate().deviceId().ifPresent(id -> view.setDeviceId(id.toString()));
        return view.build();
    }

    private Certificate certifyIdentity(WalletDraft draft, @Nullable CodeText code) {
        PendingEnrollment pending = draft.stored().getPending();
        try {
            if (code != null) {
                return new Codes(ca).redeem(code, pending.getIdentityRequest(), pending.getIdempotencyKey());
            }
            return ca.call(
                    CertificateServiceGrpc.getIssueCertificateMethod(),
                    IssueCertificateRequest.newBuilder()
                            .setCsr(pending.getIdentityRequest())
                            .setProfile(pending.getProfile())
                            .setIssuer(pending.getIssuer())
                            .build(),
                    ca.operatorToken(),
                    pending.getIdempotencyKey());
        } catch (PqTrustException e) {
            if (!e.isInDoubt()) {
                draft.discardIfNew();
            }
            throw e;
        }
    }

    private Certificate certifyKem(WalletDraft draft) {
        if (!draft.stored().getPending().getChallengeId().isEmpty()) {
            try {
                return answer(draft.stored().getPending());
            } catch (RefusedException e) {
                // The answer never arrived, and its challenge has lapsed since.
                if (!e.is(ProblemCode.UNKNOWN_CHALLENGE) && !e.is(ProblemCode.CHALLENGE_FAILED)) {
                    throw e;
                }
            }
        }
        PrivateKey key = draft.kemKey();
        CertificateRequest request = CertificateRequest.createForKem(
                key.publicKey(), draft.identity().certificate(), draft.identityKey());
        Enrollment challenge = ca.callAsAnyone(
                EnrollmentServiceGrpc.getCreateEnrollmentMethod(),
                CreateEnrollmentRequest.newBuilder()
                        .setCsr(ByteString.copyFrom(request.der()))
                        .build());
        byte[] ciphertext = challenge.getCiphertext().toByteArray();
        ByteString answer = ByteString.copyFrom(request.challengeAnswer(key.decapsulate(ciphertext), ciphertext));
        ByteString child = challenge.hasSerial() ? signChild(draft, challenge) : ByteString.EMPTY;
        draft.save(stored -> stored.getPendingBuilder()
                .setChallengeCertificate(child)
                .setIdempotencyKey(Connection.newIdempotencyKey())
                .setChallengeId(challenge.getId())
                .setChallengeAnswer(answer));
        return answer(draft.stored().getPending());
    }

    private Certificate answer(PendingEnrollment pending) {
        return ca.call(
                EnrollmentServiceGrpc.getAnswerEnrollmentMethod(),
                AnswerEnrollmentRequest.newBuilder()
                        .setId(pending.getChallengeId())
                        .setAnswer(pending.getChallengeAnswer())
                        .setCertificate(pending.getChallengeCertificate())
                        .build(),
                null,
                pending.getIdempotencyKey());
    }

    /** A delegated identity certifies its own KEM key. */
    private static ByteString signChild(WalletDraft draft, Enrollment challenge) {
        var identity = draft.identity().certificate();
        return ByteString.copyFrom(CertificateDraft.kem(
                        identity,
                        draft.kemKey().publicKey(),
                        identity.notBefore(),
                        Timestamps.toInstant(challenge.getNotAfter()))
                .numbered(Serial.parse(challenge.getSerial()))
                .sign(identity, draft.identityKey())
                .der());
    }
}
