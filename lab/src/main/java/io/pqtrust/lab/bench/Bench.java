package io.pqtrust.lab.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Output;
import io.pqtrust.cli.command.Progress;
import io.pqtrust.lab.algorithms.Implementation;
import io.pqtrust.lab.result.ResultJson;
import io.pqtrust.lab.result.Row;
import io.pqtrust.lab.result.Section;
import io.pqtrust.lab.result.Subject;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Has a {@link Worker} measure implementations one by one, and replaces it if it times out or dies. */
public final class Bench {
    /** A process's exit status after SIGINT, which a terminal sends to the worker too. */
    private static final int INTERRUPTED = 130;

    private final Output output;
    private final Preset preset;
    private final Duration budget;
    private final Duration limit;
    private @Nullable Process worker;

    public Bench(Output output, Preset preset, Budget budget) {
        this.output = output;
        this.preset = preset;
        this.budget = budget.each();
        // Warm-up may take a second budget while the compiler is at work.
        this.limit = budget.limit(2);
    }

    /** Hands each row over as soon as it is known, and returns them all. */
    public List<Row> measure(
            Experiment experiment, List<Implementation> implementations, BiConsumer<Section, Row> found) {
        List<Row> rows = new ArrayList<>();
        try (Progress progress =
                Progress.of(output, experiment.name().toLowerCase(Locale.ROOT), implementations.size())) {
            for (Implementation implementation : implementations) {
                Row row = rowOf(experiment, implementation);
                found.accept(experiment.section(implementation), row);
                rows.add(row);
                progress.advance(1);
            }
        } finally {
            dismiss();
        }
        return rows;
    }

    /** Measures one implementation in a JVM of its own, and shows no progress. */
    public Row measure(Experiment experiment, Implementation implementation) {
        try {
            return rowOf(experiment, implementation);
        } finally {
            dismiss();
        }
    }

    private Row rowOf(Experiment experiment, Implementation implementation) {
        return implementation
                .absence()
                .map(reason -> Row.notMeasured(implementation.subject(), reason))
                .orElseGet(() -> ask(experiment, implementation.subject()));
    }

    private Row ask(Experiment experiment, Subject subject) {
        Process process = worker();
        var job = new Worker.Job(experiment, subject.name(), subject.engine(), budget.toMillis());
        var answer = new FutureTask<>(() -> {
            process.outputWriter(UTF_8)
                    .append(ResultJson.write(job))
                    .append('\n')
                    .flush();
            return ResultJson.parse(process.inputReader(UTF_8).readLine(), Row.class);
        });
        Thread.ofPlatform().daemon().start(answer);
        try {
            return answer.get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            dismiss();
            return Row.notMeasured(subject, "it overran its budget; allow more with --overrun");
        } catch (ExecutionException e) {
            awaitEnd(process, Duration.ofSeconds(5));
            dismiss();
            if (process.exitValue() == INTERRUPTED) {
                throw new CancellationException();
            }
            return Row.failed(subject, "the measuring process ended with status " + process.exitValue());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    private Process worker() {
        if (worker == null) {
            try {
                worker = new ProcessBuilder(preset.command(Worker.class))
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start();
            } catch (IOException e) {
                throw new Failure(
                        Exit.REFUSED, "no-worker", "cannot start the measuring process: " + e.getMessage(), e);
            }
        }
        return worker;
    }

    private void dismiss() {
        if (worker != null) {
            Process dismissed = worker.destroyForcibly();
            worker = null;
            awaitEnd(dismissed, Duration.ofMinutes(1));
        }
    }

    private static void awaitEnd(Process process, Duration patience) {
        try {
            process.waitFor(patience);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }
}
