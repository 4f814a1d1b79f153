package io.pqtrust.loadtest;

import io.pqtrust.client.Protocol;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What starts the visits. Both make their calls through the SDK. */
enum Driver {
    GATLING(Protocol.REST),
    /** Gatling's own gRPC support is not free beyond five users. */
    GRPC(Protocol.GRPC);

    private final Protocol protocol;

    Driver(Protocol protocol) {
        this.protocol = protocol;
    }

    Protocol protocol() {
        return protocol;
    }

    /** Returns its own report, if it writes one. */
    Optional<Path> run(List<Visit> visits, Duration length, StepStatistics statistics, Path results) {
        if (this == GATLING) {
            return Optional.of(GatlingRun.run(visits, length, statistics, results));
        }
        OpenLoopScheduler.run(visits, length, statistics);
        return Optional.empty();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
