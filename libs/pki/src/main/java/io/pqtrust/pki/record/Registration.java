package io.pqtrust.pki.record;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.record.v1.CertificateRecord;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.pki.ParseCache;
import io.pqtrust.pki.x509.Certificate;
import java.util.Optional;

/** A certificate with the links that its ledger record gives it. Whether they are true is for a chain to check. */
public record Registration(
        CertificateRef ref, Certificate certificate, CertificateRef issuer, Optional<CertificateRef> identity) {

    private static final ParseCache<Certificate> PARSED = new ParseCache<>(15);
    private static final ParseCache<Certificate> NEW = new ParseCache<>(64);

    public static Registration of(CertificateRecord record) {
        Arguments.required(record, "record");
        return of(record, PARSED);
    }

    /**
     * The same for a record that is being judged. Most are not needed again after their batch, so they are kept only
     * briefly: they push out no certificate that is in use, and cost the garbage collector little.
     */
    public static Registration ofNew(CertificateRecord record) {
        return of(record, NEW);
    }

    private static Registration of(CertificateRecord record, ParseCache<Certificate> cache) {
        return new Registration(
                CertificateRef.of(record.getId()),
                cache.parse(record.getDer().toByteArray(), Certificate::decode),
                CertificateRef.of(record.getIssuer()),
                record.hasIdentity() ? Optional.of(CertificateRef.of(record.getIdentity())) : Optional.empty());
    }

    public static Registration root(Certificate certificate) {
        CertificateRef self = CertificateRef.of(certificate, certificate);
        return new Registration(self, certificate, self, Optional.empty());
    }

    /** Registers a certificate that this one issued. */
    public Registration child(Certificate issued) {
        return new Registration(CertificateRef.of(issued, /* issuer= */ certificate), issued, ref, Optional.empty());
    }

    public Registration boundTo(Registration owner) {
        return new Registration(ref, certificate, issuer, Optional.of(owner.ref));
    }

    public boolean isRoot() {
        return ref.equals(issuer);
    }

    /** Whether it is a KEM certificate that its holder's identity signed. */
    public boolean isDelegatedChild() {
        return identity.filter(issuer::equals).isPresent();
    }

    public CertificateRecord toProto() {
        var record = CertificateRecord.newBuilder()
                .setId(ref.toId())
                .setDer(ByteString.copyFrom(certificate.der()))
                .setIssuer(issuer.toId());
        identity.ifPresent(owner -> record.setIdentity(owner.toId()));
        return record.build();
    }

    public LedgerRecord toRecord() {
        return LedgerRecord.newBuilder().setCertificate(toProto()).build();
    }

    @Override
    public String toString() {
        return certificate.toString();
    }
}
