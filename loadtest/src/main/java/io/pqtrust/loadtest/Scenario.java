package io.pqtrust.loadtest;

import io.pqtrust.crypto.Algorithm;
import java.util.List;
import java.util.Locale;

/** What a visit does. */
enum Scenario {
    ISSUANCE(12, Algorithm.Kind.SIGNATURE),
    VERIFICATION(50, Algorithm.Kind.SIGNATURE),
    LOGIN(20, Algorithm.Kind.SIGNATURE),
    EXCHANGE(10, Algorithm.Kind.KEM),
    REVOCATION(2, Algorithm.Kind.SIGNATURE),
    CUSTODY(1, Algorithm.Kind.KEM),
    HOSTED(5, Algorithm.Kind.KEM);

    private final int share;
    private final Algorithm.Kind varies;

    Scenario(int share, Algorithm.Kind varies) {
        this.share = share;
        this.varies = varies;
    }

    /** Of the mix, in percent. */
    int share() {
        return share;
    }

    /** The kind of algorithm that this scenario is repeated for. */
    Algorithm.Kind varies() {
        return varies;
    }

    /** Makes all that the visits need, on the stack too. */
    List<Visit> prepare(Population population, Algorithm algorithm, int count) {
        return switch (this) {
            case ISSUANCE -> CertificateVisits.issuance(population, algorithm, count);
            case VERIFICATION -> CertificateVisits.verification(population, algorithm, count);
            case REVOCATION -> CertificateVisits.revocation(population, algorithm, count);
            case LOGIN -> UserVisits.login(population, algorithm, count);
            case EXCHANGE -> UserVisits.exchange(population, algorithm, count);
            case CUSTODY -> ServerKeyVisits.custody(population, algorithm, count);
            case HOSTED -> ServerKeyVisits.hosted(population, algorithm, count);
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
