package io.pqtrust.lab.bench;

import io.pqtrust.lab.algorithms.Implementation;
import io.pqtrust.lab.pki.CertificateSteps;
import io.pqtrust.lab.primitives.Primitives;
import io.pqtrust.lab.result.Row;
import io.pqtrust.lab.result.Section;
import java.time.Duration;

/** What a worker can be asked to measure. */
public enum Experiment {
    PRIMITIVES,
    PKI;

    Section section(Implementation implementation) {
        return switch (this) {
            case PRIMITIVES -> Primitives.section(implementation);
            case PKI -> CertificateSteps.SECTION;
        };
    }

    Row measure(Implementation implementation, Duration budget) {
        return switch (this) {
            case PRIMITIVES -> Primitives.measure(implementation, budget);
            case PKI -> CertificateSteps.measure(implementation, budget);
        };
    }
}
