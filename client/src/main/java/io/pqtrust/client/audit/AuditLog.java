package io.pqtrust.client.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.access.v1.AuditEntry;
import io.pqtrust.api.access.v1.AuditServiceGrpc;
import io.pqtrust.api.access.v1.ListAuditEntriesRequest;
import io.pqtrust.api.access.v1.ListAuditEntriesResponse;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.GetCertificateRequest;
import io.pqtrust.api.record.v1.AuditHead;
import io.pqtrust.api.record.v1.AuditHeads;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.internal.Pages;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.client.ledger.Ledger;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.audit.AuditChain;
import io.pqtrust.pki.audit.AuditVerdict;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Serial;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One service's audit log. It needs an admin's or auditor's token that is not confined. */
public final class AuditLog {
    private static final int PAGE = 500;
    private static final String UNVOUCHED =
            "no head on the ledger vouches for the log, so a rewrite of all of it would not"
                    + " show; a CA that is new or was restored anchors one within a minute or so";

    /**
     * What a check against the ledger found.
     *
     * @param foreignHeads heads that were left out since this CA does not know their signers. There should be none
     *     unless the organisation runs another CA
     */
    public record Report(AuditVerdict verdict, int foreignHeads) {}

    private final Connection service;

    /** Only the SDK calls this. */
    public AuditLog(Connection service) {
        this.service = service;
    }

    /** The entries that pass the filter, oldest first. Pages are fetched as the iteration reaches them. */
    public Iterable<AuditEntry> entries(ListAuditEntriesRequest filter) {
        Arguments.required(filter, "filter");
        return Pages.of(
                cursor -> service.callAsOperator(
                        AuditServiceGrpc.getListAuditEntriesMethod(),
                        filter.toBuilder().setLimit(PAGE).setCursor(cursor).build()),
                ListAuditEntriesResponse::getEntriesList,
                ListAuditEntriesResponse::getNextCursor);
    }

    /** Checks the whole chain here. Without the ledger, a log that was rewritten to its end or cut short still passes. */
    public AuditVerdict verifyChain() {
        return walk(List.of());
    }

    /**
     * Checks a CA's whole chain here, and that it agrees with the ledger. A log that no head vouches for is not valid,
     * since a rewrite of all of it would look the same.
     *
     * @param heads from {@link Ledger#auditHeads}
     * @param since heads signed before this are left out: {@link Instant#EPOCH}, or the time of a restore from backup
     */
    public Report verify(AuditHeads heads, Instant since) {
        Arguments.required(heads, "heads");
        Arguments.required(since, "since");
        List<AuditHead> own = new ArrayList<>();
        int foreign = 0;
        for (Signed signed : heads.getHeadsList()) {
            AuditHead head = Purpose.AUDIT_HEAD.peek(signed, AuditHead.parser());
            if (Timestamps.toInstant(head.getTime()).isBefore(since)) {
                continue;
            }
            Optional<Certificate> signer = signer(CertificateRef.of(head.getSigner()));
            if (signer.isEmpty()) {
                foreign++;
                continue;
            }
            Optional<ProblemException> forged =
                    Problems.refusal(() -> Purpose.AUDIT_HEAD.verify(heads.getConsortium(), signed, signer.get()));
            if (forged.isPresent()) {
                return new Report(new AuditVerdict(AuditChain.START, 0, forged.map(ProblemException::detail)), foreign);
            }
            own.add(head);
        }
        AuditVerdict verdict = walk(own);
        return new Report(
                verdict.isValid() && verdict.anchored() == 0
                        ? new AuditVerdict(verdict.end(), 0, Optional.of(UNVOUCHED))
                        : verdict,
                foreign);
    }

    private AuditVerdict walk(List<AuditHead> heads) {
        return AuditVerdict.of(AuditChain.START, entries(ListAuditEntriesRequest.getDefaultInstance()), heads);
    }

    /** Two outside CAs may have given one serial to two issuers, and the second then goes by its alias. */
    private Optional<Certificate> signer(CertificateRef ref) {
        Optional<List<Certificate>> bySerial = chain(ref.serial());
        return bySerial.filter(chain -> ref.isIssuedBy(chain.get(Math.min(1, chain.size() - 1))))
                .or(() -> bySerial.flatMap(another -> chain(ref.alias())))
                .or(() -> bySerial)
                .map(chain -> chain.get(0));
    }

    private Optional<List<Certificate>> chain(Serial serial) {
        try {
            String pem = service.callAsOperator(
                            CertificateServiceGrpc.getGetCertificateMethod(),
                            GetCertificateRequest.newBuilder()
                                    .setSerial(serial.toString())
                                    .build())
                    .getPem();
            return Optional.of(PkiFile.of(pem.getBytes(UTF_8)).certificates());
        } catch (RefusedException e) {
            if (e.code().equals(ProblemCode.UNKNOWN_CERTIFICATE.text())) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
