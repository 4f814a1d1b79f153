package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.CertificateId;
import io.pqtrust.api.record.v1.CertificateRecord;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.SignedTrustList;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.chain.Registry;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.x509.Serial;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** PqCa's keys, and what is stored under each. */
final class CaState implements Registry {
    private static final String TRUST_LIST = "trust";
    private static final String CERTIFICATES = "certificate/";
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

    /** Prefetches the state of the certificates among these records. */
    void expect(List<LedgerRecord> records) {
        List<String> keys = new ArrayList<>();
        // A record with a malformed id is rejected later, when it is validated.
        records.stream()
                .filter(LedgerRecord::hasCertificate)
                .forEach(record -> Problems.refusal(() -> keys.add(
                        CERTIFICATES + CertificateRef.of(record.getCertificate().getId()))));
        values.preload(keys);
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

    Optional<Signed> statusInForce(CertificateRef ref) {
        return values.get(STATUS + ref, Signed.parser());
    }

    /** The payload of one of a certificate's status records, whether or not it is in force. */
    Optional<ByteString> statusPayload(CertificateRef ref, long sequence) {
        return values.get(STATUS + ref + "/" + sequence, Signed.parser()).map(Signed::getPayload);
    }

    void putStatus(CertificateRef ref, Status status, Signed signed) {
        // The block already has the signature. The history only needs enough to recognise a duplicate.
        values.put(
                STATUS + ref + "/" + status.getSequence(),
                signed.toBuilder().clearSignature().build());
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
        values.put("heartbeat/" + signer, signed);
    }
}
