package io.pqtrust.lab.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.pqtrust.lab.algorithms.Implementation;
import io.pqtrust.lab.algorithms.Implementations;
import io.pqtrust.lab.measure.WrongResultException;
import io.pqtrust.lab.result.ResultJson;
import io.pqtrust.lab.result.Row;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** The measuring process. It reads a {@link Job} from each line, and answers each with a line that holds a {@link Row}. */
public final class Worker {
    record Job(Experiment experiment, String algorithm, String engine, long budgetMillis) {}

    private Worker() {}

    public static void main(String[] arguments) throws IOException {
        // An operation may run for minutes, and must not outlive a lab that was killed.
        ProcessHandle.current()
                .parent()
                .ifPresent(lab -> Thread.ofPlatform().daemon().start(() -> {
                    while (lab.isAlive()) {
                        LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
                    }
                    Runtime.getRuntime().halt(1);
                }));
        var answers = new PrintWriter(new FileOutputStream(FileDescriptor.out), true, UTF_8);
        // Some old libraries print warnings.
        System.setOut(System.err);
        var jobs = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = jobs.readLine(); line != null; line = jobs.readLine()) {
            answers.println(ResultJson.write(run(ResultJson.parse(line, Job.class))));
        }
    }

    private static Row run(Job job) {
        Implementation implementation = Implementations.on(job.engine(), job.algorithm());
        try {
            return job.experiment().measure(implementation, Duration.ofMillis(job.budgetMillis()));
        } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
            return e instanceof OutOfMemoryError || e.getCause() instanceof OutOfMemoryError
                    ? Row.notMeasured(implementation.subject(), "it does not fit in the heap")
                    : Row.failed(
                            implementation.subject(),
                            e instanceof WrongResultException
                                    ? String.valueOf(e.getMessage())
                                    : String.valueOf(requireNonNullElse(e.getCause(), e)));
        }
    }
}
