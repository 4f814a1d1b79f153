package io.pqtrust.client;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ca.v1.AnswerEnrollmentRequest;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.CreateEnrollmentRequest;
import io.pqtrust.api.ca.v1.Enrollment;
import io.pqtrust.api.ca.v1.EnrollmentServiceGrpc;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.v1.Verification;
import io.pqtrust.client.wallet.v1.PendingEnrollment;
import io.pqtrust.client.wallet.v1.StoredWallet;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.x509.CertificatePath;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.PkiFile;
import io.pqtrust.pki.x509.Serial;
import java.util.Optional;

/** Takes a user from no keys to two anchored certificates, by steps that can each be repeated safely. */
record Enroller(Connection ca, Connection kex, Wallets wallets, Settings settings) {
    Enrolled enroll(String name, EnrollmentOptions options) {
        WalletFile file = wallets.file(name);
        ca.operatorToken();
        if (kex.isConfigured()) {
            kex.requireConfidential();
        }
        return WalletLock.holding(file, () -> {
            if (!file.exists()) {
                requireIssuable(options);
            }
            return RefusedException.checking(() -> finish(WalletDraft.open(file, options, wallets.passwords())));
        });
    }

    /** Asks first, since a KEM that is refused later would leave an identity certificate with no use. */
    private void requireIssuable(EnrollmentOptions options) {
        Verification issuable =
                new Issuers(ca).algorithm(options.issuer, options.kem).getIssuable();
        if (!issuable.getValid()) {
            throw new RefusedException(issuable.getCode(), issuable.getReason(), null);
        }
    }

    private Enrolled finish(WalletDraft draft) {
        if (draft.stored().getIdentityChainsCount() == 0) {
            Credential identity = credential(certifyIdentity(draft), draft.identityKey());
            draft.save(stored -> stored.addIdentityChains(identity.pem()));
        }
        if (draft.stored().getKemChainsCount() == 0) {
            Credential kem = credential(certifyKem(draft), draft.kemKey());
            if (!kem.certificate().isBoundTo(draft.identity().certificate())) {
                throw new RefusedException(
                        ProblemCode.INVALID_CHAIN,
                        "the CA's " + kem.certificate() + " is not bound to the identity that asked for it");
            }
            draft.save(stored -> stored.addKemChains(kem.pem()));
        }
        UnlockedWallet user = draft.unlocked();
        var anchoring = new Anchoring(settings.anchorTimeout());
        var certificates = new Certificates(ca, anchoring);
        var enrolled = new Enrolled(
                user.wallet(),
                certificates.awaitAnchored(user.wallet().identity().serial()),
                certificates.awaitAnchored(user.wallet().kem().serial()));
        if (kex.isConfigured()) {
            awaitDirectory(user, anchoring);
            new Session(user, kex, settings).topUpPrekeys();
        }
        draft.save(StoredWallet.Builder::clearPending);
        return enrolled;
    }

    private Certificate certifyIdentity(WalletDraft draft) {
        PendingEnrollment pending = draft.stored().getPending();
        try {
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
        draft.save(stored -> stored.getPendingBuilder()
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
                        .build(),
                null,
                pending.getIdempotencyKey());
    }

    private static Credential credential(Certificate issued, PrivateKey key) {
        var credential =
                new Credential(PkiFile.of(issued.getPemBytes().toByteArray()).certificates());
        if (!credential.certificate().publicKey().equals(key.publicKey())) {
            throw new RefusedException(
                    ProblemCode.UNTRUSTED, "the CA's " + credential.certificate() + " holds another key than ours");
        }
        if (credential.chain().size() < 2) {
            throw new RefusedException(
                    ProblemCode.INVALID_CHAIN, "the CA's " + credential.certificate() + " came without its issuer's");
        }
        CertificatePath.verify(credential.chain());
        return credential;
    }

    /** kex-service reads the ledger by itself, so it may learn of a certificate a little later than the CA does. */
    private void awaitDirectory(UnlockedWallet user, Anchoring anchoring) {
        var connection = new UserConnection(kex, user, settings);
        Serial serial = user.wallet().identity().serial();
        anchoring.poll(serial, "kex-service did not learn of certificate " + serial, () -> {
            try {
                return Optional.of(connection.user(serial)).filter(found -> found.hasKem());
            } catch (RefusedException e) {
                if (e.is(ProblemCode.UNKNOWN_CERTIFICATE) || e.is(ProblemCode.STALE_STATUS)) {
                    return Optional.empty();
                }
                throw e;
            }
        });
    }
}
