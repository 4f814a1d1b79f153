package io.pqtrust.lab.report;

import io.pqtrust.lab.result.Machine;
import io.pqtrust.lab.result.Results;
import io.pqtrust.lab.result.Row;
import io.pqtrust.lab.result.Section;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.BiConsumer;

/** Collects rows as they are measured, so that there is something to report whenever the run ends. */
public final class ResultCollector implements BiConsumer<Section, Row> {
    private final Instant started = Instant.now();
    private final SequencedMap<String, Section> sections = new LinkedHashMap<>();
    private final Map<String, Object> headline = new LinkedHashMap<>();
    private final String title;
    private final Machine machine;

    ResultCollector(String title, Machine machine) {
        this.title = title;
        this.machine = machine;
    }

    @Override
    public void accept(Section layout, Row row) {
        add(layout.plus(List.of(row)));
    }

    public synchronized void add(Section section) {
        sections.merge(section.id(), section, (known, more) -> known.plus(more.rows()));
    }

    /** For a conclusion, which is found last and read first. */
    public synchronized void addFirst(Section section) {
        sections.putFirst(section.id(), section);
    }

    /** Adds a member to the top of what {@code --json} prints. */
    public synchronized void headline(String name, Object value) {
        headline.put(name, value);
    }

    synchronized Map<String, Object> headline() {
        return new LinkedHashMap<>(headline);
    }

    /** What has been recorded until now. */
    public synchronized Results results(boolean partial) {
        return new Results(
                Results.VERSION,
                title,
                started.truncatedTo(ChronoUnit.SECONDS).toString(),
                Duration.between(started, Instant.now()).toMillis() / 1000.0,
                partial,
                machine,
                List.copyOf(sections.values()));
    }
}
