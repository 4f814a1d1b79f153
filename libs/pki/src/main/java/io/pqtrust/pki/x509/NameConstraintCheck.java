package io.pqtrust.pki.x509;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.GeneralSubtree;
import org.bouncycastle.asn1.x509.NameConstraintValidatorException;
import org.bouncycastle.asn1.x509.NameConstraints;
import org.bouncycastle.asn1.x509.PKIXNameConstraintValidator;
import org.jspecify.annotations.Nullable;

/** Holds the certificates below a CA to its name constraints, critical or not (RFC 5280, section 4.2.1.10). */
final class NameConstraintCheck {
    private NameConstraintCheck() {}

    static void enforce(Certificate authority, List<Certificate> leafFirst) {
        for (Certificate certificate : leafFirst) {
            // A CA that renews its own key keeps its name, which need not lie in the space that it certifies.
            if (certificate.equals(leafFirst.get(0)) || !certificate.isSelfIssued()) {
                enforce(authority, certificate, certificate.subject(), certificate.extensions());
            }
        }
    }

    /** {@code which} names the certificate, or the draft of one, for a refusal. */
    static void enforce(Certificate authority, Object which, Name subject, @Nullable Extensions stated) {
        Extension extension = Extensions.getExtension(authority.extensions(), Extension.nameConstraints);
        if (extension == null) {
            return;
        }
        try {
            NameConstraints constraints = NameConstraints.getInstance(extension.getParsedValue());
            PKIXNameConstraintValidator validator = validator(constraints);
            boolean confinesUris = subtrees(constraints)
                    .anyMatch(subtree -> subtree.getBase().getTagNo() == GeneralName.uniformResourceIdentifier);
            for (GeneralName name : names(subject, stated)) {
                // Constraints speak of a URI's domain, so one without would slip past every exclusion.
                if (confinesUris
                        && name.getTagNo() == GeneralName.uniformResourceIdentifier
                        && !AltName.hasDomain(name.getName().toString())) {
                    throw refusal(name, which, authority, null);
                }
                check(validator, name, which, authority);
            }
        } catch (ProblemException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new ProblemException(
                    ProblemCode.INVALID_CHAIN, authority + " has name constraints that cannot be enforced", e);
        }
    }

    private static PKIXNameConstraintValidator validator(NameConstraints constraints) {
        var validator = new PKIXNameConstraintValidator();
        GeneralSubtree[] permitted = constraints.getPermittedSubtrees();
        GeneralSubtree[] excluded = constraints.getExcludedSubtrees();
        if (subtrees(constraints)
                .anyMatch(subtree -> subtree.getMinimum().signum() != 0 || subtree.getMaximum() != null)) {
            throw new IllegalArgumentException("a subtree has a minimum or a maximum");
        }
        if (permitted != null) {
            validator.intersectPermittedSubtree(permitted);
        }
        if (excluded != null) {
            Arrays.stream(excluded).forEach(validator::addExcludedSubtree);
        }
        return validator;
    }

    private static Stream<GeneralSubtree> subtrees(NameConstraints constraints) {
        return Stream.of(constraints.getPermittedSubtrees(), constraints.getExcludedSubtrees())
                .filter(Objects::nonNull)
                .flatMap(Arrays::stream);
    }

    private static List<GeneralName> names(Name subject, @Nullable Extensions extensions) {
        List<GeneralName> names = new ArrayList<>();
        if (!subject.isEmpty()) {
            names.add(new GeneralName(subject.asn1()));
        }
        subject.values(BCStyle.EmailAddress)
                .forEach(address -> names.add(new GeneralName(GeneralName.rfc822Name, address)));
        GeneralNames others = GeneralNames.fromExtensions(extensions, Extension.subjectAlternativeName);
        if (others != null) {
            names.addAll(List.of(others.getNames()));
        }
        return names;
    }

    private static void check(
            PKIXNameConstraintValidator validator, GeneralName name, Object which, Certificate authority) {
        try {
            validator.checkPermitted(name);
            validator.checkExcluded(name);
        } catch (NameConstraintValidatorException e) {
            throw refusal(name, which, authority, e);
        }
    }

    private static ProblemException refusal(
            GeneralName name, Object which, Certificate authority, @Nullable Throwable cause) {
        return new ProblemException(
                ProblemCode.INVALID_CHAIN,
                "%s names %s, which the name constraints of %s do not allow"
                        .formatted(which, X509Details.text(name), authority.subject()),
                cause);
    }
}
