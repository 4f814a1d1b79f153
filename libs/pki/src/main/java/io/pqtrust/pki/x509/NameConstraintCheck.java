package io.pqtrust.pki.x509;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralSubtree;
import org.bouncycastle.asn1.x509.NameConstraintValidatorException;
import org.bouncycastle.asn1.x509.NameConstraints;
import org.bouncycastle.asn1.x509.OtherName;
import org.bouncycastle.asn1.x509.PKIXNameConstraintValidator;
import org.jspecify.annotations.Nullable;

/** Holds the certificates below a CA to its name constraints, critical or not (RFC 5280, section 4.2.1.10). */
final class NameConstraintCheck {
    /** What OpenSSL takes for a host in a CN. A wildcard counts too, since clients match hosts against one. */
    private static final Pattern HOST = Pattern.compile("(?!.*(?:\\.\\.|\\.-|-\\.))(?=.*\\.)[\\w*][\\w.*-]*\\w");

    private static final Set<Integer> COMPARABLE = Set.of(
            GeneralName.rfc822Name,
            GeneralName.dNSName,
            GeneralName.directoryName,
            GeneralName.uniformResourceIdentifier,
            GeneralName.iPAddress);

    private NameConstraintCheck() {}

    static void enforce(Certificate authority, List<Certificate> leafFirst) {
        for (Certificate certificate : leafFirst) {
            // A CA that renews its own key keeps its name, which need not lie in the space that it certifies.
            if (certificate.equals(leafFirst.get(0)) || !certificate.isSelfIssued()) {
                enforce(authority, certificate, certificate.subject(), certificate.extensions());
            }
        }
    }

    /** Also refuses what RFC 5280 lets pass and OpenSSL does not. */
    static void enforceOnDraft(Certificate authority, Object which, Name subject, Extensions stated) {
        Extension extension = Extensions.getExtension(authority.extensions(), Extension.nameConstraints);
        if (extension == null) {
            return;
        }
        enforce(authority, which, subject, stated);
        NameConstraints constraints = NameConstraints.getInstance(extension.getParsedValue());
        List<GeneralName> names = names(subject, stated);
        for (GeneralName name : names) {
            if (!COMPARABLE.contains(name.getTagNo())
                    && subtrees(constraints).anyMatch(subtree -> isSameForm(subtree.getBase(), name))) {
                throw new ProblemException(
                        ProblemCode.INVALID_CHAIN,
                        "%s names %s, and OpenSSL refuses every name of that form under the name constraints of %s"
                                .formatted(which, X509Details.text(name), authority.subject()));
            }
        }
        if (names.stream().noneMatch(name -> name.getTagNo() == GeneralName.dNSName)) {
            subject.values(BCStyle.CN)
                    .filter(HOST.asMatchPredicate())
                    .filter(host ->
                            !allows(constraints, validator(constraints), new GeneralName(GeneralName.dNSName, host)))
                    .findFirst()
                    .ifPresent(host -> {
                        throw new ProblemException(
                                ProblemCode.INVALID_CHAIN,
                                "verifiers would take CN=%s for a host, which the name constraints of %s do not allow; choose a CN with a space or without a dot"
                                        .formatted(host, authority.subject()));
                    });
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
            for (GeneralName name : names(subject, stated)) {
                if (!allows(constraints, validator, name)) {
                    throw new ProblemException(
                            ProblemCode.INVALID_CHAIN,
                            "%s names %s, which the name constraints of %s do not allow%s"
                                    .formatted(
                                            which,
                                            X509Details.text(name),
                                            authority.subject(),
                                            excludedHostUnder(name, constraints)
                                                    .map(host -> ": the wildcard covers the excluded " + host)
                                                    .orElse("")));
                }
            }
        } catch (ProblemException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new ProblemException(
                    ProblemCode.INVALID_CHAIN, authority + " has name constraints that cannot be enforced", e);
        }
    }

    static Stream<Name> permittedDirectories(Certificate authority) {
        return Stream.ofNullable(Extensions.getExtension(authority.extensions(), Extension.nameConstraints))
                .flatMap(extension -> Stream.ofNullable(
                        NameConstraints.getInstance(extension.getParsedValue()).getPermittedSubtrees()))
                .flatMap(Arrays::stream)
                .map(GeneralSubtree::getBase)
                .filter(base -> base.getTagNo() == GeneralName.directoryName)
                .map(base -> Name.of(X500Name.getInstance(base.getName())));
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
        names.addAll(ExtensionValues.altNames(extensions));
        return names;
    }

    private static boolean allows(
            NameConstraints constraints, PKIXNameConstraintValidator validator, GeneralName name) {
        // Constraints speak of a URI's domain, so one without would slip past every exclusion.
        if (name.getTagNo() == GeneralName.uniformResourceIdentifier
                && !AltName.hasDomain(name.getName().toString())
                && subtrees(constraints).anyMatch(subtree -> isSameForm(subtree.getBase(), name))) {
            return false;
        }
        try {
            validator.checkPermitted(name);
            validator.checkExcluded(name);
            return excludedHostUnder(name, constraints).isEmpty();
        } catch (NameConstraintValidatorException e) {
            return false;
        }
    }

    /** An excluded host that a wildcard would match. A star stands for one label, the first. */
    private static Optional<String> excludedHostUnder(GeneralName name, NameConstraints constraints) {
        if (name.getTagNo() != GeneralName.dNSName) {
            return Optional.empty();
        }
        String[] wildcard = firstLabelAndRest(name);
        if (wildcard.length < 2 || !wildcard[0].contains("*")) {
            return Optional.empty();
        }
        return Stream.ofNullable(constraints.getExcludedSubtrees())
                .flatMap(Arrays::stream)
                .map(GeneralSubtree::getBase)
                .filter(base -> isSameForm(base, name))
                .map(NameConstraintCheck::firstLabelAndRest)
                .filter(host -> host.length == 2 && !host[0].isEmpty() && host[1].equalsIgnoreCase(wildcard[1]))
                .map(host -> String.join(".", host))
                .findFirst();
    }

    private static String[] firstLabelAndRest(GeneralName host) {
        String text = host.getName().toString();
        return (text.endsWith(".") ? text.substring(0, text.length() - 1) : text).split("\\.", 2);
    }

    private static boolean isSameForm(GeneralName one, GeneralName other) {
        return one.getTagNo() == other.getTagNo()
                && (one.getTagNo() != GeneralName.otherName
                        || OtherName.getInstance(one.getName())
                                .getTypeID()
                                .equals(OtherName.getInstance(other.getName()).getTypeID()));
    }
}
