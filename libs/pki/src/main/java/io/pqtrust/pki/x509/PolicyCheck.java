package io.pqtrust.pki.x509;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Provider;
import java.security.cert.CertPathValidator;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateFactory;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.CertificatePolicies;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.PolicyInformation;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The policy processing of RFC 5280, section 6.1, for a verifier that accepts any policy. Bouncy Castle's PKIX validator
 * does it. That knows neither alternative signatures nor all of our keys, so it is given stand-ins: certificates under a
 * throwaway key that have the real ones' policy extensions. The verdict depends on those alone, and on no clock.
 */
final class PolicyCheck {
    static final List<ASN1ObjectIdentifier> EXTENSIONS = List.of(
            Extension.certificatePolicies,
            Extension.policyMappings,
            Extension.policyConstraints,
            Extension.inhibitAnyPolicy);

    private static final Extension ANY_POLICY = new Extension(
            Extension.certificatePolicies,
            false,
            Der.of(new CertificatePolicies(new PolicyInformation(new ASN1ObjectIdentifier("2.5.29.32.0")))));

    /** All that one profile issues under one CA has the same links, so few are ever seen. */
    private static final Set<List<Link>> PASSED = ConcurrentHashMap.newKeySet();

    private static final int MAX_REMEMBERED = 64;

    /** What policy processing reads of a certificate. */
    private record Link(boolean selfIssued, List<Extension> extensions) {
        static Link of(boolean selfIssued, @Nullable Extensions all) {
            return new Link(
                    selfIssued,
                    EXTENSIONS.stream()
                            .map(type -> Extensions.getExtension(all, type))
                            .filter(Objects::nonNull)
                            .toList());
        }

        /** A trust anchor vouches for every policy. Its constraints bind all the same (RFC 5937). */
        Link asAnchor() {
            return new Link(
                    false,
                    Stream.concat(
                                    Stream.of(ANY_POLICY),
                                    extensions.stream()
                                            .filter(extension -> is(extension, Extension.policyConstraints)
                                                    || is(extension, Extension.inhibitAnyPolicy)))
                            .toList());
        }
    }

    private PolicyCheck() {}

    /** {@code which} names the last certificate, or the draft of one. Its issuers come nearest first. */
    static void enforce(Object which, Name subject, @Nullable Extensions stated, List<Certificate> issuers) {
        if (issuers.isEmpty()
                || (hasNone(stated) && issuers.stream().allMatch(issuer -> hasNone(issuer.extensions())))) {
            return;
        }
        List<Link> links = new ArrayList<>();
        links.add(Link.of(subject.isSameAs(issuers.get(0).subject()), stated));
        issuers.forEach(issuer -> links.add(Link.of(issuer.isSelfIssued(), issuer.extensions())));
        links.set(issuers.size(), links.get(issuers.size()).asAnchor());
        // Policies that nothing demands or maps cannot fail, and the validator takes a while to load.
        if (links.stream()
                        .flatMap(link -> link.extensions().stream())
                        .allMatch(extension -> is(extension, Extension.certificatePolicies) && !extension.isCritical())
                || PASSED.contains(links)) {
            return;
        }
        try {
            Validator.validate(links);
        } catch (CertPathValidatorException e) {
            throw new ProblemException(ProblemCode.INVALID_CHAIN, explain(e, which, stated, issuers), e);
        } catch (GeneralSecurityException | IOException | OperatorCreationException | RuntimeException e) {
            throw new ProblemException(
                    ProblemCode.INVALID_CHAIN, "a policy extension in the chain of " + which + " is malformed", e);
        }
        if (PASSED.size() >= MAX_REMEMBERED) {
            PASSED.clear();
        }
        PASSED.add(links);
    }

    private static String explain(
            CertPathValidatorException refusal, Object which, @Nullable Extensions stated, List<Certificate> issuers) {
        String reason = String.valueOf(refusal.getMessage());
        if (!reason.startsWith("No valid policy tree") && !reason.startsWith("Path processing failed on policy")) {
            return "the policy extensions in the chain of " + which + " are invalid: " + reason;
        }
        String demanding = issuers.stream()
                .filter(issuer -> Extensions.getExtension(issuer.extensions(), Extension.policyConstraints) != null)
                .map(issuer -> issuer.subject().toString())
                .findFirst()
                .orElse(which.toString());
        CertificatePolicies own = CertificatePolicies.fromExtensions(stated);
        return "the policy constraints of " + demanding + " require an explicit certificate policy, and "
                + (own == null
                        ? which + " has none"
                        : "none of the policies of " + which + ", "
                                + Arrays.stream(own.getPolicyInformation())
                                        .map(PolicyInformation::getPolicyIdentifier)
                                        .toList()
                                + ", is valid for its whole chain");
    }

    private static boolean is(Extension extension, ASN1ObjectIdentifier type) {
        return extension.getExtnId().equals(type);
    }

    /** A class of its own, so that the provider is made only when it is needed. */
    private static final class Validator {
        private static final Provider PROVIDER = new BouncyCastleProvider();
        private static final String ALGORITHM = "Ed25519";

        @SuppressWarnings("JavaUtilDate") // The validator takes nothing else.
        static void validate(List<Link> leafFirst)
                throws GeneralSecurityException, IOException, OperatorCreationException {
            KeyPair key = KeyPairGenerator.getInstance(ALGORITHM, PROVIDER).generateKeyPair();
            var time = new Date(0);
            var issuer = new X500Principal("CN=anchor");
            var parameters = new PKIXParameters(Set.of(new TrustAnchor(issuer, key.getPublic(), null)));
            parameters.setDate(time);
            parameters.setRevocationEnabled(false);
            List<X509Certificate> path = new ArrayList<>();
            for (int depth = leafFirst.size() - 1; depth >= 0; depth--) {
                Link link = leafFirst.get(depth);
                X500Principal subject = link.selfIssued() ? issuer : new X500Principal("CN=" + depth);
                var standIn = new JcaX509v3CertificateBuilder(
                                issuer, BigInteger.valueOf(depth + 1L), time, time, subject, key.getPublic())
                        .addExtension(Extension.basicConstraints, true, new BasicConstraints(true));
                for (Extension extension : link.extensions()) {
                    standIn.addExtension(extension);
                }
                path.add(
                        0,
                        new JcaX509CertificateConverter()
                                .setProvider(PROVIDER)
                                .getCertificate(standIn.build(new JcaContentSignerBuilder(ALGORITHM)
                                        .setProvider(PROVIDER)
                                        .build(key.getPrivate()))));
                issuer = subject;
            }
            CertPathValidator.getInstance("PKIX", PROVIDER)
                    .validate(CertificateFactory.getInstance("X.509", PROVIDER).generateCertPath(path), parameters);
        }
    }

    private static boolean hasNone(@Nullable Extensions all) {
        for (ASN1ObjectIdentifier type : EXTENSIONS) {
            if (Extensions.getExtension(all, type) != null) {
                return false;
            }
        }
        return true;
    }
}
