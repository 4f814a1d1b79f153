package io.pqtrust.pki.x509;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Algorithm;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralSubtree;
import org.bouncycastle.asn1.x509.NameConstraints;

/**
 * A delegated identity: a user's certificate that is a CA, for that user's KEM keys alone. It is the third layer of
 * Xu's design.
 */
final class Delegation {
    /** RFC 2606 reserves this name, so permitting only it permits no real one. */
    private static final String NOWHERE = "invalid";

    private static final Set<ASN1ObjectIdentifier> CHILD_EXTENSIONS = Set.of(
            Extension.basicConstraints,
            Extension.keyUsage,
            Extension.certificatePolicies,
            Extension.subjectAlternativeName,
            Extension.subjectDirectoryAttributes,
            Extension.subjectKeyIdentifier,
            Extension.authorityKeyIdentifier,
            Extension.altSignatureAlgorithm,
            Extension.altSignatureValue,
            Certificate.RELATED_CERTIFICATE);

    private Delegation() {}

    /** A kind of name that has no constraint is unrestricted, so each kind gets one. */
    static NameConstraints confining(Name subject) {
        if (subject.namesHost()) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    "verifiers would take the CN of " + subject
                            + " for a host, which a delegated identity may not certify; choose a CN with a space or without a dot");
        }
        List<String> mailboxes = subject.values(BCStyle.EmailAddress).toList();
        return new NameConstraints(
                subtrees(Stream.concat(
                        Stream.of(
                                new GeneralName(subject.asn1()),
                                new GeneralName(GeneralName.dNSName, NOWHERE),
                                new GeneralName(GeneralName.uniformResourceIdentifier, NOWHERE)),
                        (mailboxes.isEmpty() ? Stream.of(NOWHERE) : mailboxes.stream())
                                .map(mailbox -> new GeneralName(GeneralName.rfc822Name, mailbox)))),
                // An address and a mask of zeros, for IPv4 and IPv6.
                subtrees(Stream.of(2 * 4, 2 * 16)
                        .map(bytes -> new GeneralName(GeneralName.iPAddress, new DEROctetString(new byte[bytes])))));
    }

    /** X.509 cannot say what kind of key a CA may certify, so that is checked here. */
    static void enforce(Certificate issuer, List<Certificate> below) {
        if (issuer.userId().isEmpty()) {
            return;
        }
        Certificate child = below.get(below.size() - 1);
        Extension constraints = Extensions.getExtension(issuer.extensions(), Extension.nameConstraints);
        if (issuer.pathLength() != 0 || constraints == null || !constraints.isCritical()) {
            throw invalid(child, "whose identity lacks a path length of 0 or critical name constraints");
        }
        if (child.publicKey().algorithm().kind() != Algorithm.Kind.KEM) {
            throw invalid(child, "and holds a signing key; a user may certify only a KEM key");
        }
        Extensions stated = child.extensions();
        if (stated == null || !child.isBoundTo(issuer)) {
            throw invalid(child, "but does not carry that user's subject, id and certificate hash");
        }
        if (child.isCa()
                || ExtensionValues.altNames(stated).size()
                        > 1 + child.subject().mailboxes().size()
                || !child.altNames().isEmpty()
                || child.inviter().isPresent()
                || (child.deviceId().isEmpty() && stated.getExtension(Extension.subjectDirectoryAttributes) != null)
                || !CHILD_EXTENSIONS.containsAll(List.of(stated.getExtensionOIDs()))) {
            throw invalid(child, "and has names or extensions that a KEM certificate does not");
        }
    }

    private static GeneralSubtree[] subtrees(Stream<GeneralName> names) {
        return names.map(GeneralSubtree::new).toArray(GeneralSubtree[]::new);
    }

    private static ProblemException invalid(Certificate child, String fault) {
        return new ProblemException(ProblemCode.INVALID_CHAIN, child + " was issued by a user, " + fault);
    }
}
