package io.pqtrust.chaincode;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.confidential.v1.Party;
import io.pqtrust.api.contract.v1.Lineage;
import io.pqtrust.api.contract.v1.RegisteredCertificate;
import io.pqtrust.api.record.v1.CertificateId;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.api.record.v1.SignedTrustList;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.RecordRules;
import io.pqtrust.pki.chain.Registry;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.PartyNames;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.trust.Consortium;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** PqCa's certificates as another contract sees them. One invocation fetches a certificate's whole lineage. */
final class CaReader implements Registry {
    /** Keeps an answer within Fabric's limit on a message, even if each certificate is of the largest size. */
    private static final int NAMES_PER_CALL = 48;

    private final WorldState transaction;
    private final Set<CertificateRef> asked = new HashSet<>();
    private final Map<CertificateRef, Registration> certificates = new HashMap<>();
    private final Map<CertificateRef, Status> statuses = new HashMap<>();
    private final Map<Long, SignedTrustList> trustLists = new HashMap<>();
    private @Nullable Consortium consortium;

    CaReader(WorldState transaction) {
        this.transaction = transaction;
    }

    /** Fetches these certificates' lineages together, with each CA and the trust list once in each invocation. */
    void preload(List<CertificateRef> refs) {
        List<ByteString> names = refs.stream()
                .filter(asked::add)
                .map(ref -> ByteString.copyFromUtf8(ref.toString()))
                .toList();
        for (int from = 0; from < names.size(); from += NAMES_PER_CALL) {
            lineage(PqCa.QUERY_LINEAGES, names.subList(from, Math.min(names.size(), from + NAMES_PER_CALL)))
                    .filter(Lineage::hasTrustList)
                    .ifPresent(this::remember);
        }
    }

    /** The trust list, if any lineage has been read. */
    Optional<Consortium> consortium() {
        return Optional.ofNullable(consortium);
    }

    /** The rules for a record signed under this certificate. */
    RecordRules rulesFor(CertificateRef signer) {
        if (certificate(signer).isEmpty()) {
            throw new ProblemException(
                    ProblemCode.MISSING_DEPENDENCY, "certificate " + signer.serial() + " is not on the ledger");
        }
        return new RecordRules(requireNonNull(consortium), this);
    }

    /** An identity's chain, whatever its status. */
    Chain identity(CertificateRef ref) {
        return Chain.verify(ref, this, rulesFor(ref).consortium().trust()).requireIdentity();
    }

    CertificateRef withSerial(CertificateQuery query) {
        Lineage lineage = fetch(query.toString()).orElseThrow(query::notOnLedger);
        remember(lineage);
        return CertificateRef.of(lineage.getCertificates(0).getCertificate().getId());
    }

    /**
     * A registered certificate and its issuers. Unlike a chain, this is available after their root has left the trust
     * list.
     */
    List<Registration> ancestry(CertificateId id) {
        return Chain.ancestry(certificate(CertificateRef.of(id)).orElseThrow(), this);
    }

    Party party(CertificateId id) {
        return PartyNames.of(ancestry(id).get(0).certificate());
    }

    /** What a client needs to check these certificates against its pinned trust. */
    Evidence evidence(List<CertificateId> ids) {
        var evidence = Evidence.newBuilder();
        ids.stream()
                .flatMap(id -> ancestry(id).stream())
                .distinct()
                .forEachOrdered(link -> evidence.addCertificates(link.toProto()));
        Consortium newest = requireNonNull(consortium);
        for (long sequence = 2; sequence <= newest.sequence(); sequence++) {
            evidence.addTrustLists(trustLists.computeIfAbsent(sequence, this::trustList));
        }
        return evidence.setConsortium(newest.id()).build();
    }

    private SignedTrustList trustList(long sequence) {
        ByteString list = transaction.invoke(
                PqCa.NAME, PqCa.QUERY_TRUST_LIST, List.of(ByteString.copyFromUtf8(Long.toString(sequence))));
        return Records.stored(SignedTrustList.parser(), list.toByteArray());
    }

    @Override
    public Optional<Registration> certificate(CertificateRef ref) {
        if (!certificates.containsKey(ref) && asked.add(ref)) {
            fetch(ref.toString()).ifPresent(this::remember);
        }
        return Optional.ofNullable(certificates.get(ref));
    }

    @Override
    public Optional<Status> status(CertificateRef ref) {
        return certificate(ref).map(found -> statuses.get(ref));
    }

    private Optional<Lineage> fetch(String name) {
        return lineage(PqCa.QUERY_LINEAGE, List.of(ByteString.copyFromUtf8(name)));
    }

    private Optional<Lineage> lineage(String function, List<ByteString> names) {
        try {
            ByteString lineage = transaction.invoke(PqCa.NAME, function, names);
            return Optional.of(Records.stored(Lineage.parser(), lineage.toByteArray()));
        } catch (ProblemException e) {
            if (e.problemCode() == ProblemCode.UNKNOWN_CERTIFICATE) {
                return Optional.empty();
            }
            if (e.problemCode() == ProblemCode.AMBIGUOUS) {
                throw e;
            }
            // Any other error says nothing about this record, so it must fail the transaction and not reject the
            // record.
            throw new IllegalStateException("PqCa could not be read: " + e.detail(), e);
        }
    }

    private void remember(Lineage lineage) {
        if (consortium == null) {
            consortium = Consortium.restored(lineage.getTrustList());
        }
        for (RegisteredCertificate link : lineage.getCertificatesList()) {
            CertificateRef ref = CertificateRef.of(link.getCertificate().getId());
            certificates.computeIfAbsent(ref, absent -> Registration.of(link.getCertificate()));
            if (link.hasStatus()) {
                statuses.put(ref, Statuses.read(link.getStatus()));
            }
        }
    }
}
