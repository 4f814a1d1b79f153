package io.pqtrust.pki.x509;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.PublicKey;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Enumerated;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x509.CRLReason;
import org.bouncycastle.asn1.x509.CertificateList;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.TBSCertList;
import org.jspecify.annotations.Nullable;

/** An X.509 CRL. */
public final class RevocationList {
    /** By the codes of RFC 5280, which skip 7. */
    private static final List<String> REASONS = List.of(
            "unspecified",
            "key compromise",
            "CA compromise",
            "affiliation changed",
            "superseded",
            "cessation of operation",
            "certificate hold",
            "unspecified",
            "removed from the CRL",
            "privilege withdrawn",
            "AA compromise");

    private final CertificateList structure;
    private final Name issuer;
    private final Instant thisUpdate;
    private final Optional<Instant> nextUpdate;
    private final Optional<BigInteger> number;
    private final Map<BigInteger, Entry> entries = new HashMap<>();
    private final Set<String> criticalExtensions = new TreeSet<>();

    private record Entry(Instant time, int reason) {}

    private RevocationList(byte[] der) {
        structure = CertificateList.getInstance(der);
        issuer = Name.of(structure.getIssuer());
        thisUpdate = structure.getThisUpdate().getDate().toInstant();
        nextUpdate = Optional.ofNullable(structure.getNextUpdate())
                .map(time -> time.getDate().toInstant());
        Extensions extensions = structure.getTBSCertList().getExtensions();
        number = value(extensions, Extension.cRLNumber)
                .map(value -> ASN1Integer.getInstance(value).getValue());
        noteCritical(extensions);
        for (TBSCertList.CRLEntry entry : structure.getRevokedCertificates()) {
            noteCritical(entry.getExtensions());
            int reason = value(entry.getExtensions(), Extension.reasonCode)
                    .map(value -> ASN1Enumerated.getInstance(value).intValueExact())
                    .filter(code -> code < REASONS.size())
                    .orElse(CRLReason.unspecified);
            entries.put(
                    entry.getUserCertificate().getValue(),
                    new Entry(entry.getRevocationDate().getDate().toInstant(), reason));
        }
    }

    /** Reads exactly one DER CRL, without checking its signature. */
    public static RevocationList decode(byte[] der) {
        return Der.reading("CRL", () -> new RevocationList(der.clone()));
    }

    public Name issuer() {
        return issuer;
    }

    public Instant thisUpdate() {
        return thisUpdate;
    }

    public Optional<Instant> nextUpdate() {
        return nextUpdate;
    }

    public Optional<BigInteger> number() {
        return number;
    }

    public int size() {
        return entries.size();
    }

    public String signatureAlgorithm() {
        return Details.algorithmName(structure.getSignatureAlgorithm());
    }

    public boolean isSignedBy(PublicKey key) {
        return structure
                        .getSignatureAlgorithm()
                        .equals(structure.getTBSCertList().getSignature())
                && Signatures.verify(
                        key.primary(),
                        structure.getSignatureAlgorithm(),
                        structure.getTBSCertList(),
                        structure.getSignature())
                && AlternativeSignatures.verify(
                        key,
                        type -> value(structure.getTBSCertList().getExtensions(), type)
                                .orElse(null),
                        () -> AlternativeSignatures.covered(structure.getTBSCertList()));
    }

    /** Refuses unless this list shows that its issuer's certificate was not revoked at that time. */
    public void requireGood(Certificate certificate, Instant time) {
        Entry entry = entries.get(certificate.serialNumber());
        if (entry != null
                && entry.reason() != CRLReason.removeFromCRL
                && !entry.time().isAfter(time)) {
            throw refusal(certificate, entry.time(), entry.reason());
        }
        if (!criticalExtensions.isEmpty()) {
            throw stale("has the critical extensions " + criticalExtensions
                    + ", so it may be a delta or cover only some certificates; give a complete one");
        }
        if (nextUpdate.filter(time::isAfter).isPresent()) {
            throw stale("was due to be replaced at " + nextUpdate.orElseThrow() + "; fetch a newer one");
        }
        if (thisUpdate.isAfter(certificate.notAfter())) {
            throw stale("was made after " + certificate + " expired, and need not list it; give an older one");
        }
    }

    static ProblemException refusal(Certificate certificate, Instant time, int reason) {
        return reason == CRLReason.certificateHold
                ? new ProblemException(ProblemCode.CERTIFICATE_HELD, certificate + " was put on hold at " + time)
                : new ProblemException(
                        ProblemCode.CERTIFICATE_REVOKED,
                        certificate + " was revoked at " + time + " (" + REASONS.get(reason) + ")");
    }

    private ProblemException stale(String fault) {
        return new ProblemException(ProblemCode.STALE_STATUS, "the CRL of " + issuer + " " + fault);
    }

    private void noteCritical(@Nullable Extensions extensions) {
        if (extensions != null) {
            Arrays.stream(extensions.getCriticalExtensionOIDs()).forEach(oid -> criticalExtensions.add(oid.getId()));
        }
    }

    private static Optional<ASN1Encodable> value(@Nullable Extensions extensions, ASN1ObjectIdentifier type) {
        return Optional.ofNullable(Extensions.getExtensionParsedValue(extensions, type));
    }
}
