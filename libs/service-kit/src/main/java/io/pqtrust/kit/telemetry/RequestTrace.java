package io.pqtrust.kit.telemetry;

import io.pqtrust.crypto.Algorithm;

public final class RequestTrace {
    private RequestTrace() {}

    public static void about(Algorithm algorithm) {
        io.pqtrust.kit.pipeline.KeyOperationScheduler.current().algorithm(algorithm);
    }
}
