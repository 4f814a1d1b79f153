package io.pqtrust.ca.certificate;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.GetCertificateRequest;
import io.pqtrust.api.ca.v1.GetCertificateStatusRequest;
import io.pqtrust.api.ca.v1.GetCertificateStatusResponse;
import io.pqtrust.api.ca.v1.ReleaseCertificateRequest;
import io.pqtrust.api.ca.v1.RevocationEffects;
import io.pqtrust.api.ca.v1.RevokeCertificateRequest;
import io.pqtrust.api.v1.Access;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.revocation.Revocations;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.CertificateViews;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import org.springframework.stereotype.Component;

/** Shows a certificate and its status, and changes the status for an operator. */
@Component
final class StatusRequests {
    private final Revocations revocations;
    private final Issuers issuers;
    private final CertificateStore store;
    private final CertificateViews views;
    private final HolderSettings settings;
    private final AnchorWaits waits;

    StatusRequests(
            Revocations revocations,
            Issuers issuers,
            CertificateStore store,
            CertificateViews views,
            HolderSettings settings,
            AnchorWaits waits) {
        this.revocations = revocations;
        this.issuers = issuers;
        this.store = store;
        this.views = views;
        this.settings = settings;
        this.waits = waits;
    }

    Certificate revoke(RevokeCertificateRequest request, CallContext call) {
        StoredCertificate stored = changeable(request.getSerial(), call.caller(), call);
        RevocationEffects effects = revocations.revoke(stored, request.getReason(), call);
        return withEffects(views.describe(stored, call), effects);
    }

    Certificate release(ReleaseCertificateRequest request, CallContext call) {
        StoredCertificate stored = changeable(request.getSerial(), call.caller(), call);
        revocations.release(stored, call);
        return views.describe(stored, call);
    }

    static Certificate withEffects(Certificate view, RevocationEffects effects) {
        return effects.equals(RevocationEffects.getDefaultInstance())
                ? view
                : view.toBuilder().setEffects(effects).build();
    }

    Certificate get(GetCertificateRequest request, CallContext call) {
        StoredCertificate stored = store.get(Serial.parse(request.getSerial()), call)
                .requireWithin(call.caller().scope());
        return views.describe(waits.forCertificate(stored, request.getWaitMillis(), call), call);
    }

    GetCertificateStatusResponse status(GetCertificateStatusRequest request, CallContext call) {
        StoredCertificate stored = waits.forStatus(
                store.get(Serial.parse(request.getSerial()), call),
                request.getWaitMillis(),
                request.getWaitForAnyChannel(),
                call);
        Certificate view = views.withoutNames(stored, call);
        return settings.newAnswer()
                .setCertificate(view)
                .addAllRelatedRevocations(view.hasRevocation() ? views.relatedRevocations(stored, call) : List.of())
                .build();
    }

    private StoredCertificate changeable(String serial, Caller caller, CallContext call) {
        StoredCertificate stored =
                store.get(issuers.resolve(Serial.parse(serial), call), call).requireWithin(caller.scope());
        if (stored.isAuthority()) {
            if (caller.access() != Access.ACCESS_ADMIN) {
                throw new ProblemException(
                        ProblemCode.FORBIDDEN,
                        stored.certificate() + " is an issuer's, whose status only an admin may change");
            }
            caller.scope().requireEverything("change an issuer's status");
        }
        return stored;
    }
}
