package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.contract.v1.RegisteredCertificate;
import io.pqtrust.api.record.v1.CertificateId;
import io.pqtrust.api.record.v1.CertificateRecord;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.SignedTrustList;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.chain.BatchVerifier;
import io.pqtrust.pki.chain.Registry;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.x509.Serial;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** PqCa's keys, and what is stored under each. */
final class CaState implements Registry {
    private static final String TRUST_LIST = "trust";
    static final String CERTIFICATES = "certificate/";
    private static final String AUTHORITY_KEYS = "authority-key/";
    private static final String STATUS = "status/";

    private final WorldState state;
    private final BufferedState values;
    private final Map<CertificateRef, Registration> parsed = new HashMap<>();
    private @Nullable Consortium consortium;

    CaState(WorldState state) {
        this.state = state;
        this.values = new BufferedState(state);
    }

    Optional<Consortium> findConsortium() {
        if (consortium == null) {
            consortium = values.get(TRUST_LIST, SignedTrustList.parser())
                    .map(Consortium::restored)
                    .orElse(null);
        }
        return Optional.ofNullable(consortium);
    }

    Consortium consortium() {
        return findConsortium()
                .orElseThrow(
                        () -> new ProblemException(ProblemCode.MISSING_DEPENDENCY, "the ledger has no trust list yet"));
    }

    Optional<SignedTrustList> trustList(long sequence) {
        return values.get(TRUST_LIST + "/" + sequence, SignedTrustList.parser());
    }

    void put(Consortium next) {
        values.put(TRUST_LIST, next.signed());
        values.put(TRUST_LIST + "/" + next.sequence(), next.signed());
        consortium = next;
    }

    @Override
    public Optional<Registration> certificate(CertificateRef ref) {
        if (!parsed.containsKey(ref)) {
            values.get(CERTIFICATES + ref, CertificateRecord.parser())
                    .ifPresent(record -> parsed.put(ref, Registration.of(record)));
        }
        return Optional.ofNullable(parsed.get(ref));
    }

    /** Fetches most of what these records need in one round trip, and verifies their signatures in parallel. */
    void expect(List<LedgerRecord> records) {
        List<String> keys = new ArrayList<>(List.of(TRUST_LIST));
        // A record that is malformed is rejected later, when it is validated.
        records.forEach(record -> Problems.refusal(() -> keys.addAll(keys(record))));
        values.preload(keys);
        findConsortium().ifPresent(trust -> BatchVerifier.verifyAhead(records, trust.id(), this));
    }

    private static List<String> keys(LedgerRecord record) {
        Records.requireFits(record);
        if (record.hasCertificate()) {
            CertificateRecord certificate = record.getCertificate();
            return Stream.concat(Stream.of(CertificateRef.of(certificate.getId())), links(certificate))
                    .map(ref -> CERTIFICATES + ref)
                    .toList();
        }
        if (record.hasStatus()) {
            Status status = Statuses.read(record.getStatus());
            String inForce = STATUS + CertificateRef.of(status.getCertificate());
            return List.of(
                    inForce,
                    inForce + "/" + status.getSequence(),
                    CERTIFICATES + CertificateRef.of(status.getSigner()));
        }
        return List.of();
    }

    /**
     * Those of these certificates that are registered, with all that they depend on, each once. It takes one round trip
     * for each tier, and parses no certificate.
     */
    List<RegisteredCertificate> lineages(List<CertificateRef> leaves) {
        List<RegisteredCertificate> found = new ArrayList<>();
        Set<CertificateRef> visited = new HashSet<>();
        for (List<CertificateRef> tier = leaves; !tier.isEmpty(); ) {
            values.preload(tier.stream()
                    .flatMap(ref -> Stream.of(CERTIFICATES + ref, STATUS + ref))
                    .toList());
            List<CertificateRef> above = new ArrayList<>();
            for (CertificateRef ref : tier) {
                if (visited.add(ref)) {
                    values.get(CERTIFICATES + ref, CertificateRecord.parser()).ifPresent(record -> {
                        found.add(withStatus(record));
                        links(record).forEach(above::add);
                    });
                }
            }
            tier = above;
        }
        return found;
    }

    RegisteredCertificate withStatus(CertificateRecord record) {
        var registered = RegisteredCertificate.newBuilder().setCertificate(record);
        statusInForce(CertificateRef.of(record.getId())).ifPresent(registered::setStatus);
        return registered.build();
    }

    private static Stream<CertificateRef> links(CertificateRecord record) {
        return (record.hasIdentity()
                        ? Stream.of(record.getIssuer(), record.getIdentity())
                        : Stream.of(record.getIssuer()))
                .map(CertificateRef::of);
    }

    /** Finds a certificate by its serial, with a slash and its issuer's key hash where two CAs chose the same. */
    Registration named(String name) {
        CertificateQuery query = name.contains("/")
                ? CertificateQuery.of(CertificateRef.parse(name))
                : CertificateQuery.of(Serial.parse(name));
        // A full name reads one key, which avoids a phantom read conflict when another CA registers the same serial.
        return query.among(name.contains("/") ? List.of(CertificateRef.parse(name)) : withSerial(query.serial()))
                .flatMap(this::certificate)
                .orElseThrow(query::notOnLedger);
    }

    private List<CertificateRef> withSerial(Serial serial) {
        // In ASCII, 0 follows the slash.
        return state.range(CERTIFICATES + serial + "/", CERTIFICATES + serial + "0").keySet().stream()
                .map(key -> CertificateRef.parse(key.substring(CERTIFICATES.length())))
                .toList();
    }

    void put(Registration registration) {
        values.put(CERTIFICATES + registration.ref(), registration.toProto());
        parsed.put(registration.ref(), registration);
        if (registration.certificate().isCa()) {
            values.put(
                    authorityKey(registration.certificate().publicKey()),
                    registration.ref().toId());
        }
    }

    /** The CA certificate that was last registered for this key. */
    Optional<Registration> authorityWith(PublicKey key) {
        return values.get(authorityKey(key), CertificateId.parser())
                .map(CertificateRef::of)
                .flatMap(this::certificate);
    }

    private static String authorityKey(PublicKey key) {
        return AUTHORITY_KEYS + Sha256.hex(key.encoded());
    }

    @Override
    public Optional<Status> status(CertificateRef ref) {
        return statusInForce(ref).map(Statuses::read);
    }

    private Optional<Signed> statusInForce(CertificateRef ref) {
        return values.get(STATUS + ref, Signed.parser());
    }

    /** The payload of one of a certificate's status records, whether or not it is in force. */
    Optional<ByteString> statusPayload(CertificateRef ref, long sequence) {
        return values.get(STATUS + ref + "/" + sequence, Signed.parser()).map(Signed::getPayload);
    }

    void putStatus(CertificateRef ref, Status status, Signed signed) {
        values.putPayload(STATUS + ref + "/" + status.getSequence(), signed);
        if (status(ref)
                .filter(current -> Statuses.precedence().compare(current, status) > 0)
                .isEmpty()) {
            values.put(STATUS + ref, signed);
        }
    }

    Optional<Signed> heartbeat(CertificateRef signer) {
        return values.get("heartbeat/" + signer, Signed.parser());
    }

    void putHeartbeat(CertificateRef signer, Signed signed) {
        values.putPayload("heartbeat/" + signer, signed);
    }
}
