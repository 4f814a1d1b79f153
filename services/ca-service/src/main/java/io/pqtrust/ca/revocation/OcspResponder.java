package io.pqtrust.ca.revocation;

import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.ca.store.StoredStatus;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.OcspRequest;
import io.pqtrust.pki.x509.OcspResponseDraft;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.springframework.stereotype.Component;

/** Answers from the database, so an answer is never behind a revocation that was acknowledged. */
@Component
final class OcspResponder {
    private static final Duration LIFETIME = Duration.ofMinutes(5);

    private final Issuers issuers;
    private final CertificateStore certificates;
    private final CaRegistry registry;
    private final Clock clock;
    private final OcspResponseCache recent = new OcspResponseCache();

    OcspResponder(Issuers issuers, CertificateStore certificates, CaRegistry registry, Clock clock) {
        this.issuers = issuers;
        this.certificates = certificates;
        this.registry = registry;
        this.clock = clock;
    }

    /** OCSP has its own way to refuse, which clients expect with the HTTP status 200. */
    byte[] answer(byte[] der, CallContext call) {
        OcspRequest request;
        try {
            request = OcspRequest.decode(der);
        } catch (ProblemException e) {
            return OcspResponseDraft.malformed();
        }
        return issuers.allKeys(call).stream()
                .filter(key -> request.questions().getFirst().names(key.certificate()))
                .findFirst()
                .map(issuer -> answer(request, issuer, call))
                .orElseGet(OcspResponseDraft::unauthorized);
    }

    private byte[] answer(OcspRequest request, IssuerKey issuer, CallContext call) {
        Instant now = clock.instant();
        var response = new OcspResponseDraft(request, now, now.plus(LIFETIME));
        for (OcspRequest.Question question : request.questions()) {
            question.serial()
                    .filter(serial -> question.names(issuer.certificate()))
                    .flatMap(serial -> certificates.find(serial, call))
                    .map(StoredCertificate::registration)
                    .filter(found -> found.issuer().equals(issuer.registration().ref()))
                    .ifPresentOrElse(
                            found -> describe(found, question, response, now, call), () -> response.unknown(question));
        }
        return recent.sign(response, issuer, now);
    }

    /** Some verifiers ignore a revocation until its date has come, so none is dated after the answer. */
    private void describe(
            Registration certificate,
            OcspRequest.Question question,
            OcspResponseDraft response,
            Instant now,
            CallContext call) {
        registry.worstStatus(certificate, call)
                .map(StoredStatus::status)
                .ifPresentOrElse(
                        status -> response.revoked(
                                question,
                                Collections.min(List.of(Timestamps.toInstant(status.getTime()), now)),
                                status.getReason()),
                        () -> response.good(question));
    }
}
