package io.pqtrust.client.internal.audit;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Brings facts with the same key together. What does not fit in memory waits in sorted temporary files. */
public final class FactSorter implements AutoCloseable {
    private static final Comparator<Fact> BY_KEY = Comparator.comparing(Fact::key);

    private record Head(Fact fact, Supplier<Optional<Fact>> rest) {}

    private final int capacity;
    private final List<Fact> held = new ArrayList<>();
    private final List<Path> files = new ArrayList<>();
    private final List<DataInputStream> streams = new ArrayList<>();
    private long size;

    public FactSorter(int capacity) {
        this.capacity = capacity;
    }

    public void add(Fact fact) {
        size++;
        held.add(fact);
        if (held.size() == capacity) {
            spill();
        }
    }

    public long size() {
        return size;
    }

    public void forEachGroup(Consumer<List<Fact>> judge) {
        held.sort(BY_KEY);
        Iterator<Fact> inMemory = held.iterator();
        Queue<Head> heads = new PriorityQueue<>(Comparator.comparing(Head::fact, BY_KEY));
        advance(() -> inMemory.hasNext() ? Optional.of(inMemory.next()) : Optional.empty(), heads);
        files.forEach(file -> advance(open(file), heads));
        while (!heads.isEmpty()) {
            String key = heads.element().fact().key();
            List<Fact> group = new ArrayList<>();
            while (!heads.isEmpty() && heads.element().fact().key().equals(key)) {
                Head head = heads.remove();
                group.add(head.fact());
                advance(head.rest(), heads);
            }
            judge.accept(group);
        }
    }

    private static void advance(Supplier<Optional<Fact>> run, Queue<Head> heads) {
        run.get().ifPresent(fact -> heads.add(new Head(fact, run)));
    }

    private void spill() {
        held.sort(BY_KEY);
        try {
            Path file = Files.createTempFile("pqtrust-audit", ".tmp");
            files.add(file);
            try (var out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
                for (Fact fact : held) {
                    out.writeBoolean(true);
                    fact.write(out);
                }
                out.writeBoolean(false);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        held.clear();
    }

    private Supplier<Optional<Fact>> open(Path file) {
        try {
            var in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)));
            streams.add(in);
            return () -> next(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Optional<Fact> next(DataInputStream in) {
        try {
            return in.readBoolean() ? Optional.of(Fact.read(in)) : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        try {
            for (DataInputStream stream : streams) {
                stream.close();
            }
            for (Path file : files) {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
