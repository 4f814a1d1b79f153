package io.pqtrust.pki.chain;

import io.pqtrust.api.record.v1.CertificateId;
import io.pqtrust.api.record.v1.CertificateRecord;
import io.pqtrust.api.record.v1.Confirmation;
import io.pqtrust.api.record.v1.Envelope;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.PrekeyBatch;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.x509.Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Verifies a batch's signatures on all processors, so that the rules find them remembered when they then judge the
 * records in order. It decides nothing: whatever fails here, or is skipped, is left for the rules.
 */
public final class BatchVerifier {
    private final String consortium;
    private final Registry registry;

    private BatchVerifier(String consortium, Registry registry) {
        this.consortium = consortium;
        this.registry = registry;
    }

    /** Reads the registry only on the calling thread, and in the records' order. */
    public static void verifyAhead(List<LedgerRecord> records, String consortium, Registry registry) {
        if (records.size() < 2) {
            return;
        }
        var verifier = new BatchVerifier(consortium, registry);
        List<Runnable> checks = new ArrayList<>();
        for (LedgerRecord record : records) {
            Problems.refusal(() -> verifier.checkOf(record).ifPresent(checks::add));
        }
        checks.parallelStream().forEach(Problems::refusal);
    }

    private Optional<Runnable> checkOf(LedgerRecord record) {
        Records.requireFits(record);
        return switch (record.getKindCase()) {
            case CERTIFICATE -> path(record.getCertificate());
            case STATUS ->
                signature(
                        Purpose.STATUS,
                        record.getStatus(),
                        find(Statuses.read(record.getStatus()).getSigner()));
            case ENVELOPE ->
                signature(
                        Purpose.ENVELOPE,
                        record.getEnvelope(),
                        find(Purpose.ENVELOPE
                                .peek(record.getEnvelope(), Envelope.parser())
                                .getSender()));
            case CONFIRMATION ->
                signature(
                        Purpose.CONFIRMATION,
                        record.getConfirmation(),
                        find(Purpose.CONFIRMATION
                                .peek(record.getConfirmation(), Confirmation.parser())
                                .getSigner()));
            case PREKEYS ->
                signature(
                        Purpose.PREKEYS,
                        record.getPrekeys(),
                        find(Purpose.PREKEYS
                                        .peek(record.getPrekeys(), PrekeyBatch.parser())
                                        .getHolder())
                                .flatMap(Registration::identity)
                                .flatMap(registry::certificate));
            // These come a few at a time.
            case TRUST_LIST, HEARTBEAT, AUDIT_HEAD, DIGEST_BATCH, KIND_NOT_SET -> Optional.empty();
        };
    }

    private Optional<Runnable> path(CertificateRecord record) {
        return find(record.getIssuer())
                .map(issuer -> Chain.ancestry(issuer, registry))
                .map(issuers -> () -> {
                    List<Certificate> path = Stream.concat(Stream.of(Registration.ofNew(record)), issuers.stream())
                            .map(Registration::certificate)
                            .toList();
                    Chain.verifyPath(path);
                });
    }

    private Optional<Runnable> signature(Purpose purpose, Signed signed, Optional<Registration> signer) {
        return signer.map(found -> () -> purpose.verify(consortium, signed, found.certificate()));
    }

    private Optional<Registration> find(CertificateId id) {
        return registry.certificate(CertificateRef.of(id));
    }
}
