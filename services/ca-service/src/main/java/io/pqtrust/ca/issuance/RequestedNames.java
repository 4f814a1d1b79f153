package io.pqtrust.ca.issuance;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.pki.x509.AltName;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Where something other than the request settles a certificate's names, keeps a requested name from being lost unnoticed. */
public final class RequestedNames {
    private RequestedNames() {}

    /** Refuses a request for a name that its one-time code lacks. */
    public static void requireGranted(CertificateRequest request, CertificateTemplate code) {
        if (!fits(request, code.subject())) {
            throw violation(
                    "the code is for " + describe(code.subject()) + ", and the request for " + request.subject());
        }
        firstBeyond(request, code.userId(), all(code.subject(), code.altNames()))
                .ifPresent(name -> {
                    throw violation("the request asks for " + name
                            + ", which the code lacks; leave it out, or ask a registrar for a code that has it");
                });
    }

    /** Refuses a request to renew that asks for a name which the certificate lacks. */
    static void requireKept(CertificateRequest request, StoredCertificate renewed) {
        Certificate old = renewed.certificate();
        if (!fits(request, old.subject()) && !fits(request, renewed.metadata().holder())) {
            throw violation("the request is for " + request.subject() + ", and the certificate for "
                    + describe(old.subject()) + "; enrol anew to change names");
        }
        firstBeyond(request, old.userId(), all(old.subject(), old.altNames())).ifPresent(name -> {
            throw violation(
                    "the request asks for " + name + ", which the certificate lacks; enrol anew to change names");
        });
    }

    /** A warning, if the names that an operator gave leave out any of the request's. */
    static Optional<String> replaced(CertificateRequest request, CertificateTemplate template) {
        return Optional.of(request.altNamesBeyond(all(template.subject(), template.altNames())))
                .filter(lost -> !lost.isEmpty())
                .map(lost -> "the names that you gave replace the request's, so the certificate lacks "
                        + String.join(", ", lost));
    }

    private static boolean fits(CertificateRequest request, Name subject) {
        Name asked = request.subject();
        return asked.isEmpty()
                || asked.matches(subject)
                || ServerNames.withoutRootDot(asked).matches(subject);
    }

    private static Optional<AltName> firstBeyond(
            CertificateRequest request, Optional<UUID> user, List<AltName> granted) {
        return request.allAltNames(user).stream()
                .filter(name -> !granted.contains(name))
                .findFirst();
    }

    /** A mailbox in the subject is an alternative name too. */
    private static List<AltName> all(Name subject, List<AltName> altNames) {
        return Stream.concat(subject.mailboxes().stream(), altNames.stream()).toList();
    }

    private static String describe(Name subject) {
        return subject.isEmpty() ? "an empty subject" : subject.toString();
    }

    private static ProblemException violation(String detail) {
        return new ProblemException(ProblemCode.POLICY_VIOLATION, detail);
    }
}
