package io.pqtrust.ca.certificate;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.RenewCertificateRequest;
import io.pqtrust.api.ca.v1.RevocationEffects;
import io.pqtrust.api.ca.v1.SurrenderCertificateRequest;
import io.pqtrust.ca.issuance.Renewal;
import io.pqtrust.ca.issuer.ConsortiumId;
import io.pqtrust.ca.revocation.Revocations;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.CertificateViews;
import io.pqtrust.ca.store.RenewalChains;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.record.HolderProof;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Serial;
import org.springframework.stereotype.Component;

/** What a certificate's holder may ask for, with a signature in place of a token. */
@Component
final class HolderRequests {
    private final CertificateStore store;
    private final RenewalChains renewalChains;
    private final Revocations revocations;
    private final ConsortiumId consortium;
    private final Renewal renewal;
    private final CertificateViews views;

    HolderRequests(
            CertificateStore store,
            RenewalChains renewalChains,
            Revocations revocations,
            ConsortiumId consortium,
            Renewal renewal,
            CertificateViews views) {
        this.store = store;
        this.renewalChains = renewalChains;
        this.revocations = revocations;
        this.consortium = consortium;
        this.renewal = renewal;
        this.views = views;
    }

    Certificate renew(RenewCertificateRequest request, CallContext call) {
        StoredCertificate renewed = store.get(Serial.parse(request.getSerial()), call);
        CertificateRequest csr = PkiFile.of(request.getCsr().toByteArray()).request();
        requireSigned(
                renewed,
                HolderProof.renewal(consortium.value(), renewed.certificate(), csr),
                request.getSignature(),
                call);
        return views.describeRenewal(renewed, renewal.renew(renewed, csr, call), call);
    }

    Certificate surrender(SurrenderCertificateRequest request, CallContext call) {
        StoredCertificate stored = store.get(Serial.parse(request.getSerial()), call);
        Revocations.requireKnown(request.getReason());
        requireSigned(
                stored,
                HolderProof.surrender(consortium.value(), stored.certificate(), request.getReason()),
                request.getSignature(),
                call);
        RevocationEffects effects = revocations.surrender(stored, request.getReason(), call);
        return StatusRequests.withEffects(views.withoutNames(stored, call), effects);
    }

    private void requireSigned(StoredCertificate about, byte[] message, ByteString signature, CallContext call) {
        StoredCertificate signer = renewalChains.signerOf(about, call);
        if (!signer.certificate().publicKey().verifies(message, signature.toByteArray())) {
            throw new ProblemException(
                    ProblemCode.CHALLENGE_FAILED,
                    "the signature does not verify under the key of " + signer.certificate());
        }
        call.authenticatedAs("holder of " + signer.serial());
    }
}
