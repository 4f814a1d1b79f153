package io.pqtrust.lab.pki;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.pqtrust.lab.algorithms.Implementation;
import io.pqtrust.lab.measure.CheckedOperation;
import io.pqtrust.lab.measure.Meter;
import io.pqtrust.lab.measure.Timing;
import io.pqtrust.lab.measure.WrongResultException;
import io.pqtrust.lab.result.Column;
import io.pqtrust.lab.result.Row;
import io.pqtrust.lab.result.Section;
import io.pqtrust.lab.result.Subject;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Measures Raavi's four steps for one algorithm. Each step works on what the one before it has made. */
public final class CertificateSteps<K> {
    public static final Section SECTION = Section.of(
            "pki",
            "Certificates",
            List.of(
                    "The CA and the subject use the same algorithm. Issuing includes verifying the request, and sizes are DER's."),
            Column.millis("keygen", "keygen"),
            Column.millis("request", "CSR"),
            Column.millis("issue", "issue"),
            Column.millis("verify", "verify"),
            Column.bytes("requestBytes", "CSR"),
            Column.bytes("certificateBytes", "certificate"));

    private final Authority<K> authority;
    private @Nullable K keys;
    private byte[] request = {};
    private byte[] certificate = {};

    private CertificateSteps(Authority<K> authority) {
        this.authority = authority;
    }

    public static Row measure(Implementation implementation, Duration budget) {
        Authority<?> authority = implementation
                .issued()
                .<Authority<?>>map(ProductAuthority::new)
                .orElseGet(() -> new LabAuthority(implementation));
        return new CertificateSteps<>(authority).measure(implementation.subject(), budget);
    }

    private Row measure(Subject subject, Duration budget) {
        Map<String, Timing> timings = Meter.measure(
                budget,
                List.of(
                        new CheckedOperation<>("keygen", authority::generate, this::adopt),
                        new CheckedOperation<>("request", () -> authority.request(keys()), this::checkRequest),
                        new CheckedOperation<>("issue", () -> authority.issue(request, keys()), this::checkCertificate),
                        new CheckedOperation<>(
                                "verify",
                                () -> authority.verifies(certificate),
                                valid -> WrongResultException.unless(valid, "a good certificate was refused"))));
        // The subject's name is in what the CA signed.
        String altered = new String(certificate, ISO_8859_1).replaceFirst("Alice", "Alica");
        WrongResultException.unless(
                !authority.verifies(altered.getBytes(ISO_8859_1)), "an altered certificate verifies");
        return Row.measured(
                subject, "", timings, Map.of("requestBytes", request.length, "certificateBytes", certificate.length));
    }

    private void adopt(K made) {
        keys = made;
        checkRequest(authority.request(made));
    }

    private void checkRequest(byte[] made) {
        authority.requireProven(made, keys());
        request = made;
    }

    private void checkCertificate(byte[] made) {
        WrongResultException.unless(
                authority.verifies(made) && authority.certifies(made, keys()),
                "a certificate is not what was asked for");
        certificate = made;
    }

    private K keys() {
        return requireNonNull(keys);
    }
}
