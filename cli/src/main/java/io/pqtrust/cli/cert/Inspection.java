package io.pqtrust.cli.cert;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.Policy;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.file.FileKind;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.trust.Trust;
import io.pqtrust.pki.trust.TrustListFile;
import io.pqtrust.pki.x509.Bundle;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.NamePatterns;
import io.pqtrust.pki.x509.RevocationList;
import io.pqtrust.pki.x509.X509Details;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Describes each item in a file. Of a private key it tells only what its public key would. */
final class Inspection {
    private Inspection() {}

    /** At least one item. If there are certificates, the leaf comes first. */
    static List<Fields> items(PkiFile file) {
        List<Fields> items = new ArrayList<>();
        List<Certificate> certificates = file.holds(FileKind.CERTIFICATE)
                ? Bundle.of(file.certificates()).leafFirst()
                : List.of();
        certificates.forEach(certificate -> items.add(of(certificate)));
        if (file.holds(FileKind.REQUEST)) {
            file.requests().forEach(request -> items.add(of(request)));
        }
        if (file.holds(FileKind.TRUST_LIST)) {
            items.add(of(TrustListFile.read(file).getLast()));
        }
        if (file.holds(FileKind.CRL)) {
            file.revocationLists().forEach(list -> items.add(of(list)));
        }
        if (file.holds(FileKind.PUBLIC_KEY)) {
            file.publicKeys().forEach(key -> items.add(of(FileKind.PUBLIC_KEY, key)));
        }
        addPrivateKeys(file, certificates, items);
        if (items.isEmpty()) {
            throw file.wrongKind("a certificate, request, CRL, trust list or X.509 key");
        }
        return items;
    }

    private static void addPrivateKeys(PkiFile file, List<Certificate> certificates, List<Fields> items) {
        try {
            if (file.holds(FileKind.PRIVATE_KEY)) {
                for (PrivateKey key : file.privateKeys()) {
                    Optional<String> serial = certificates.stream()
                            .filter(certificate -> certificate.publicKey().equals(key.publicKey()))
                            .findFirst()
                            .map(Certificate::serialText);
                    items.add(of(FileKind.PRIVATE_KEY, key.publicKey())
                            .and("encrypted", file.hasEncryptedKey())
                            .and("certificate", serial));
                }
            }
        } catch (ProblemException e) {
            if (e.problemCode() != ProblemCode.PASSWORD_NEEDED || items.isEmpty()) {
                throw e;
            }
            items.add(typed(FileKind.PRIVATE_KEY, null).and("encrypted", true));
        }
    }

    private static Fields of(Certificate certificate) {
        Fields fields = of(FileKind.CERTIFICATE, certificate.publicKey())
                .and("subject", certificate.subject())
                .and("issuer", certificate.issuer())
                .and("serial", certificate.serialText())
                .and("notBefore", certificate.notBefore())
                .and("notAfter", certificate.notAfter())
                .and("ca", certificate.isCa())
                .and("pathLength", certificate.pathLength() == Integer.MAX_VALUE ? null : certificate.pathLength())
                .and("userId", certificate.userId())
                .and("deviceId", certificate.deviceId())
                .and("invitedBy", certificate.inviter());
        return with(X509Details.of(certificate), fields)
                .and("sha256", Sha256.hex(certificate.der()))
                .and("bytes", certificate.der().length);
    }

    private static Fields of(CertificateRequest request) {
        // A KEM key's request is signed by an identity's key, which the file does not hold.
        Boolean signed = request.possessor().isPresent()
                ? null
                : Problems.refusal(() -> request.requireSignedBy(request.publicKey()))
                        .isEmpty();
        return with(
                        X509Details.of(request),
                        of(FileKind.REQUEST, request.publicKey()).and("subject", request.subject()))
                .and("signatureValid", signed)
                .and("signedBy", request.possessor().map(CertificateRequest.Possessor::serial));
    }

    private static Fields of(RevocationList list) {
        return typed(FileKind.CRL, list.signatureAlgorithm())
                .and("issuer", list.issuer())
                .and("number", list.number().map(BigInteger::toString))
                .and("thisUpdate", list.thisUpdate())
                .and("nextUpdate", list.nextUpdate())
                .and("entries", list.size());
    }

    private static Fields of(Consortium consortium) {
        Policy policy = consortium.list().getPolicy();
        PublicKey governor =
                PublicKey.decode(consortium.list().getGovernanceKeys(0).toByteArray());
        return typed(FileKind.TRUST_LIST, governor.algorithm().name())
                .and("consortium", consortium.id())
                .and("sequence", consortium.sequence())
                .and("threshold", consortium.list().getThreshold())
                .and("governanceKeys", consortium.list().getGovernanceKeysCount())
                .and("minimumLevel", policy.getMinimumLevel())
                .and("allowClassical", policy.getAllowClassical())
                .and("allowExperimental", policy.getAllowExperimental())
                .and("roots", consortium.trust().roots(), Inspection::of);
    }

    private static Fields of(Trust.Root root) {
        return Fields.of("subject", root.certificate().subject())
                .and("algorithm", root.certificate().publicKey().algorithm().name())
                .and("organisation", root.organisation())
                .and("names", root.names())
                .and("addresses", root.addresses().map(NamePatterns::texts))
                .and("offline", root.offline())
                .and("sha256", Sha256.hex(root.certificate().der()));
    }

    private static Fields of(FileKind kind, PublicKey key) {
        return typed(kind, key.algorithm().name()).and("publicKeySha256", Sha256.hex(key.encoded()));
    }

    private static Fields with(X509Details details, Fields fields) {
        return fields.and("signatureAlgorithm", details.signatureAlgorithm())
                .and("altNames", details.alternativeNames())
                .and("keyUsages", details.keyUsage())
                .and("extendedKeyUsages", details.extendedKeyUsage());
    }

    private static Fields typed(FileKind kind, @Nullable String algorithm) {
        return Fields.of("type", kind.type()).and("algorithm", algorithm);
    }
}
