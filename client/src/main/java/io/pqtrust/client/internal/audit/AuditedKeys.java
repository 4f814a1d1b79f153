package io.pqtrust.client.internal.audit;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.CertificateRow;
import io.pqtrust.api.ca.v1.ListInventoryResponse;
import io.pqtrust.api.record.v1.CertificateId;
import io.pqtrust.api.record.v1.CertificateRecord;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificatePath;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The keys of the CA under audit. The database only proposes them: each must lead to the ledger or to a root. */
public final class AuditedKeys {
    /**
     * A key whose chain holds.
     *
     * @param serial what the database files it under
     * @param unlistedRoot the SHA-256 of the root that it ends in, if that is neither anchored nor pinned; else empty
     */
    record Key(Registration registration, String serial, String unlistedRoot) {
        Certificate certificate() {
            return registration.certificate();
        }
    }

    private final Supplier<Iterable<ListInventoryResponse>> pages;
    private final List<Certificate> pinned;
    private final Map<String, Registration> proposed = new HashMap<>();
    private final Map<String, String> serials = new HashMap<>();
    private final Map<CertificateRef, Registration> links = new HashMap<>();
    private final Map<String, Key> verified = new HashMap<>();
    private final Map<ByteString, Boolean> anchored = new HashMap<>();
    private final Set<ByteString> hashes = new HashSet<>();
    private final Set<String> misfiled = new HashSet<>();
    private final Set<String> sought = new HashSet<>();
    private final Map<String, Certificate> unlisted = new HashMap<>();

    public AuditedKeys(Supplier<Iterable<ListInventoryResponse>> pages, List<Certificate> pinned) {
        this.pages = pages;
        this.pinned = pinned;
        load();
    }

    /** Whether the database claims this key, and so must hold what it signed. */
    boolean has(CertificateId key) {
        return serials.containsKey(Fact.ref(key));
    }

    /** What the database files a certificate under: its own serial, unless it is a key's that goes by its alias. */
    String serialOf(String ref, String own) {
        return serials.getOrDefault(ref, own);
    }

    boolean issued(CertificateId certificate) {
        return hashes.contains(certificate.getIssuerKeyHash());
    }

    /** Is told of the ledger's records before any key is asked for. */
    void noteAnchored(ByteString recordId) {
        anchored.replace(recordId, true);
    }

    /** Whether the row is among the CA's keys, though its certificate is not a CA's. */
    boolean isMisfiled(String serial) {
        return misfiled.contains(serial);
    }

    /** The roots met so far that are neither anchored nor pinned, by their SHA-256. */
    public Map<String, Certificate> unlistedRoots() {
        return Map.copyOf(unlisted);
    }

    Key withRef(String ref) {
        if (!serials.containsKey(ref) && sought.add(ref)) {
            load();
        }
        Key key = withSerial(serials.getOrDefault(ref, ref.replaceFirst("(?s)/.*", "")));
        if (!key.registration().ref().toString().equals(ref)) {
            throw unknown();
        }
        return key;
    }

    /** Asks again for one that it lacks, which may have been made since. */
    Key withSerial(String serial) {
        if (!proposed.containsKey(serial) && sought.add(serial)) {
            load();
        }
        Registration key = proposed.get(serial);
        if (key == null) {
            throw unknown();
        }
        return verified.computeIfAbsent(serial, unused -> verify(key, serial));
    }

    /** It stops at the first certificate that is anchored, since the ledger has followed that one to a listed root. */
    private Key verify(Registration key, String serial) {
        List<Certificate> path = new ArrayList<>(List.of(key.certificate()));
        Registration link = key;
        while (!isVouchedFor(link)) {
            Registration issuer = link.isRoot() ? link : links.get(link.issuer());
            if (issuer == null
                    || path.size() > CertificatePath.MAX_LENGTH
                    || !link.ref().equals(CertificateRef.of(link.certificate(), issuer.certificate()))
                    || !link.certificate().isSignedBy(issuer.certificate().publicKey())) {
                throw new ProblemException(
                        ProblemCode.INVALID_CHAIN, "the CA's " + key.certificate() + " leads to no root");
            }
            if (link.isRoot()) {
                break;
            }
            link = issuer;
            path.add(link.certificate());
        }
        CertificatePath.verify(path);
        if (isVouchedFor(link)) {
            return new Key(key, serial, "");
        }
        String root = Sha256.hex(link.certificate().der());
        unlisted.put(root, link.certificate());
        return new Key(key, serial, root);
    }

    private boolean isVouchedFor(Registration link) {
        return anchored.getOrDefault(Records.id(link.toRecord()), false) || pinned.contains(link.certificate());
    }

    private void load() {
        // A row that does not parse is reported with the other certificates, or through the key that depends on it.
        for (ListInventoryResponse page : pages.get()) {
            page.getRowsList().forEach(row -> Problems.refusal(() -> propose(row.getCertificate())));
            page.getOutsideRecordsList()
                    .forEach(record -> Problems.refusal(() -> addLink(
                            Registration.of(Records.parse(CertificateRecord.parser(), record, "certificate record")))));
        }
    }

    private void propose(CertificateRow row) {
        Certificate certificate = Certificate.decode(row.getDer().toByteArray());
        if (!isAuthority(certificate)) {
            misfiled.add(row.getSerial());
            return;
        }
        hashes.add(ByteString.copyFrom(certificate.publicKey().hash()));
        var key = new Registration(
                CertificateRef.parse(row.getRef()),
                certificate,
                CertificateRef.parse(row.getIssuerRef()),
                Optional.empty());
        String serial =
                row.getSerial().equals(key.ref().alias().toString()) ? row.getSerial() : certificate.serialText();
        if (proposed.putIfAbsent(serial, key) == null) {
            serials.put(key.ref().toString(), serial);
        }
        addLink(key);
    }

    private void addLink(Registration link) {
        if (isAuthority(link.certificate())) {
            links.putIfAbsent(link.ref(), link);
            anchored.putIfAbsent(Records.id(link.toRecord()), false);
        }
    }

    private static boolean isAuthority(Certificate certificate) {
        return certificate.isCa() && !certificate.isDelegated();
    }

    private static ProblemException unknown() {
        return new ProblemException(ProblemCode.UNKNOWN_ISSUER, "its signer is no key of this CA");
    }
}
