package io.pqtrust.loadtest;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateStatus;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.v1.Verification;
import io.pqtrust.client.ca.Certificates;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import java.util.stream.IntStream;

/** Issuing, verifying and revoking. */
final class CertificateVisits {
    private static final int MOST_TO_VERIFY = 200;
    /** One certificate in so many is revoked, so that a service which always says yes fails. */
    private static final int REVOKED_ONE_IN = 10;

    private CertificateVisits() {}

    static List<Visit> issuance(Population population, Algorithm algorithm, int count) {
        Certificates ca = population.client().certificates();
        var issue = new Step("issue", algorithm);
        return applications(population, algorithm, count).stream()
                .<Visit>map(application -> stopwatch ->
                        stopwatch.time(issue, () -> ca.issue(application.request()), application::requireMetBy))
                .toList();
    }

    static List<Visit> verification(Population population, Algorithm algorithm, int count) {
        Certificates ca = population.client().certificates();
        List<Serial> serials = issued(population, algorithm, Math.min(count, MOST_TO_VERIFY));
        List<Visit> each = Population.several(serials.size(), index -> {
            Serial serial = serials.get(index);
            boolean revoked = index % REVOKED_ONE_IN == 1;
            if (revoked) {
                revoke(ca, serial);
            }
            return stopwatch -> verify(stopwatch, ca, algorithm, serial, revoked);
        });
        return IntStream.range(0, count)
                .mapToObj(index -> each.get(index % each.size()))
                .toList();
    }

    static List<Visit> revocation(Population population, Algorithm algorithm, int count) {
        Certificates ca = population.client().certificates();
        return issued(population, algorithm, count).stream()
                .<Visit>map(serial -> stopwatch -> {
                    stopwatch.time(
                            new Step("revoke", algorithm),
                            () -> revoke(ca, serial),
                            answer -> WrongAnswerException.unless(
                                    answer.getSerial().equals(serial.toString())
                                            && answer.getStatus() == CertificateStatus.CERTIFICATE_STATUS_REVOKED,
                                    "that certificate, revoked"));
                    verify(stopwatch, ca, algorithm, serial, true);
                })
                .toList();
    }

    static void requireVerdict(Verification answer, boolean revoked) {
        if (revoked) {
            WrongAnswerException.unless(
                    !answer.getValid() && answer.getCode().equals(ProblemCode.CERTIFICATE_REVOKED.text()), "revoked");
        } else {
            WrongAnswerException.unless(answer.getValid(), "valid");
        }
    }

    private static void verify(
            Stopwatch stopwatch, Certificates ca, Algorithm algorithm, Serial serial, boolean revoked) {
        stopwatch.time(
                new Step("verify", algorithm), () -> ca.verify(serial), answer -> requireVerdict(answer, revoked));
    }

    private static Certificate revoke(Certificates ca, Serial serial) {
        return ca.revoke(serial, RevocationReason.REVOCATION_REASON_CESSATION_OF_OPERATION);
    }

    private static List<PreparedCsr> applications(Population population, Algorithm algorithm, int count) {
        Population.Signer issuer = population.issuerFor(algorithm);
        return Population.several(
                count,
                _ -> PreparedCsr.of(
                        population.newSubject(),
                        algorithm,
                        population.settings().profile(),
                        issuer));
    }

    /** Anchored, so that the run does not start behind a backlog. */
    private static List<Serial> issued(Population population, Algorithm algorithm, int count) {
        Certificates ca = population.client().certificates();
        List<PreparedCsr> applications = applications(population, algorithm, count);
        List<Serial> serials = Population.several(
                count,
                index ->
                        Serial.parse(ca.issue(applications.get(index).request()).getSerial()));
        ca.awaitAnchored(serials.getLast());
        return serials;
    }
}
