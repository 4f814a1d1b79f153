package io.pqtrust.kex.directory;

import static java.util.Objects.requireNonNull;

import io.pqtrust.api.record.v1.Status;
import io.pqtrust.pki.chain.RecordRules;
import io.pqtrust.pki.chain.Registry;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.trust.Consortium;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * The ledger's certificates and statuses, as they stand part-way through a batch of records: what is stored, and what
 * the batch has added so far. It reads each from the database once, and serves one thread.
 */
public final class AnchoredRegistry implements Registry {
    private final Consortium consortium;
    private final CertificateStore certificateStore;
    private final StatusStore statusStore;
    private final Map<CertificateRef, Optional<Registration>> certificates = new HashMap<>();
    private final Map<CertificateRef, Optional<Status>> storedStatuses = new HashMap<>();
    private final Map<CertificateRef, Status> addedStatuses = new HashMap<>();
    private final List<CertificateStore.Placed> added = new ArrayList<>();

    AnchoredRegistry(Consortium consortium, CertificateStore certificateStore, StatusStore statusStore) {
        this.consortium = consortium;
        this.certificateStore = certificateStore;
        this.statusStore = statusStore;
    }

    public RecordRules rules() {
        return new RecordRules(consortium, this);
    }

    /** Reads these certificates and all that they depend on, with at most one query for each level of their chains. */
    public void preloadChains(Collection<CertificateRef> leaves) {
        Set<CertificateRef> wanted = new HashSet<>(leaves);
        wanted.removeAll(certificates.keySet());
        if (wanted.isEmpty()) {
            return;
        }
        Map<CertificateRef, Registration> found = certificateStore.findAll(wanted);
        wanted.forEach(ref -> certificates.put(ref, Optional.ofNullable(found.get(ref))));
        preloadChains(found.values().stream()
                .flatMap(link -> Stream.concat(Stream.of(link.issuer()), link.identity().stream()))
                .toList());
    }

    /** Reads the statuses of every certificate that has been asked for, in one query. */
    public void preloadStatuses() {
        readStatuses(certificates.keySet());
    }

    @Override
    public Optional<Registration> certificate(CertificateRef ref) {
        return certificates.computeIfAbsent(ref, certificateStore::find);
    }

    @Override
    public Optional<Status> status(CertificateRef ref) {
        if (!storedStatuses.containsKey(ref)) {
            readStatuses(Set.of(ref));
        }
        return Stream.concat(
                        requireNonNull(storedStatuses.get(ref)).stream(), Stream.ofNullable(addedStatuses.get(ref)))
                .max(Statuses.precedence());
    }

    /**
     * Adds a verified certificate, unless another has its name. One that is known is stored again, since it may be
     * remembered from a transaction that was rolled back, or from before a restore.
     */
    public void add(Registration registration, long position) {
        if (certificate(registration.ref()).orElse(registration).equals(registration)) {
            certificates.put(registration.ref(), Optional.of(registration));
            added.add(new CertificateStore.Placed(registration, position));
        }
    }

    /** Puts a verified status in force for the rest of the batch. Storing it is left to the caller. */
    public void add(Status status) {
        addedStatuses.merge(
                CertificateRef.of(status.getCertificate()), status, BinaryOperator.maxBy(Statuses.precedence()));
    }

    /** Stores the certificates that were added, and returns whether there were any. */
    public boolean storeCertificates() {
        certificateStore.addAll(added);
        return !added.isEmpty();
    }

    private void readStatuses(Set<CertificateRef> refs) {
        Map<CertificateRef, Status> found = statusStore.anchored(refs);
        refs.forEach(ref -> storedStatuses.put(ref, Optional.ofNullable(found.get(ref))));
    }
}
