package io.pqtrust.compatibility;

import io.pqtrust.devstack.FreePorts;
import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.devstack.Programs;
import io.pqtrust.devstack.RunningStack;
import io.pqtrust.devstack.process.ChildProcess;
import io.pqtrust.devstack.process.ChildSpec;
import io.pqtrust.devstack.process.Supervisor;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** The interfaces that only a running stack shows. The commands use the real clock, so a {@link PastStack} will not do. */
record Outputs(Listing jsonFields, Listing metrics) {
    static Outputs observe() throws IOException {
        Path work = PastStack.workDirectory("outputs");
        Path dir = work.resolve("stack");
        try (var supervisor = new Supervisor(work, IO::println)) {
            ChildProcess dev = supervisor.start(new ChildSpec(
                    "stack",
                    Programs.java(
                            256,
                            "-Dpqtrust.checkout=" + Release.CHECKOUT,
                            "-jar",
                            Programs.cli().toString(),
                            "dev",
                            "--json",
                            "--channel=second",
                            "--dir=" + dir,
                            "--port=" + FreePorts.find()),
                    Map.of(),
                    supervisor.logs()));
            Path log = supervisor.logs().resolve("stack.log");
            supervisor.awaitReady(dev, Duration.ofMinutes(10), () -> json(log).isPresent());
            RunningStack stack = RunningStack.in(dir);
            // Many metrics exist only once the commands have given them something to count.
            var outputs =
                    new Outputs(OutputListing.run(stack, json(log).orElseThrow(), work), MetricListing.scrape(stack));
            outputs.jsonFields().write(work.resolve("json-fields.txt"));
            outputs.metrics().write(work.resolve("metrics.txt"));
            return outputs;
        }
    }

    private static Optional<String> json(Path log) {
        return PrivateFiles.read(log)
                .lines()
                .filter(line -> line.matches("\\{.*}"))
                .findFirst();
    }
}
