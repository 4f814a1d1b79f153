package io.pqtrust.kex.projection;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.event.v1.Placement;
import io.pqtrust.api.record.v1.CertificateRecord;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kex.directory.AnchoredRegistry;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kex.inbox.UserRecordApplier;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.outbox.Projection;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.chain.BatchVerifier;
import io.pqtrust.pki.chain.RecordRules;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.status.Statuses;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Applies the ledger's records, and verifies each again. One that fails can only come from colluding endorsers, and is
 * ignored. A batch takes the same few statements however many records it has: it reads what they depend on, checks
 * their signatures in parallel, judges them in order, and then writes the result.
 */
@Component
final class LedgerProjection implements Projection {
    private static final Logger LOG = LoggerFactory.getLogger(LedgerProjection.class);

    private final Directory directory;
    private final StatusApplier statuses;
    private final UserRecordApplier userRecords;
    private final Counter ignored;

    LedgerProjection(Directory directory, StatusApplier statuses, UserRecordApplier userRecords, MeterRegistry meters) {
        this.directory = directory;
        this.statuses = statuses;
        this.userRecords = userRecords;
        this.ignored = Counter.builder("pqtrust.projection.ignored")
                .description("Records on the ledger that failed verification")
                .register(meters);
    }

    @Override
    public void apply(CommittedEvent event) {
        applyAll(List.of(event));
    }

    @Override
    public void applyAll(List<CommittedEvent> events) {
        // Outside the check below: without a trust list the events must wait, not be ignored.
        AnchoredRegistry registry = directory.anchored(CallContext.internal());
        RecordRules rules = registry.rules();
        List<LedgerRecord> records =
                events.stream().map(CommittedEvent::getRecord).toList();
        UserRecordApplier.Batch users = userRecords.begin(events, registry);
        registry.preloadChains(namedByCertificates(records));
        BatchVerifier.verifyAhead(records, rules.consortium().id(), registry);

        List<LedgerRecord> fromCas = new ArrayList<>();
        for (CommittedEvent event : events) {
            LedgerRecord record = event.getRecord();
            Placement placement = event.getPlacement();
            Problems.refusal(() -> {
                        if (record.hasCertificate()) {
                            registry.add(
                                    rules.certificate(record.getCertificate()).leaf(), placement.getPosition());
                        } else if (Records.isSignedByUser(record)) {
                            users.apply(event);
                        } else if (StatusApplier.applies(record)) {
                            // A heartbeat is validated at its transaction's time, as the contract did.
                            StatusApplier.verify(record, rules, Timestamps.toInstant(placement.getTime()));
                            if (record.hasStatus()) {
                                registry.add(Statuses.read(record.getStatus()));
                            }
                            fromCas.add(record);
                        }
                    })
                    .ifPresent(problem -> {
                        ignored.increment();
                        LOG.warn("Ignored a record in transaction {}: {}", placement.getTxId(), problem.detail());
                    });
        }

        if (registry.storeCertificates()) {
            directory.announce(List.of());
        }
        users.store();
        statuses.store(fromCas, true);
    }

    private static List<CertificateRef> namedByCertificates(List<LedgerRecord> records) {
        List<CertificateRef> refs = new ArrayList<>();
        for (LedgerRecord record : records) {
            if (record.hasCertificate()) {
                CertificateRecord certificate = record.getCertificate();
                Problems.refusal(() -> {
                    refs.add(CertificateRef.of(certificate.getId()));
                    refs.add(CertificateRef.of(certificate.getIssuer()));
                    if (certificate.hasIdentity()) {
                        refs.add(CertificateRef.of(certificate.getIdentity()));
                    }
                });
            }
        }
        return refs;
    }
}
