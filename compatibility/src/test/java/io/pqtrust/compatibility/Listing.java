package io.pqtrust.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * An interface as lines of text. Most lines offer something, and must stay. Those with {@code NEEDS} demand something
 * of the caller: they may go, and only something that is itself new may bring one.
 */
final class Listing {
    static final String NEEDS = " NEEDS ";

    private final NavigableSet<String> lines = new TreeSet<>();

    static Listing read(Path file) throws IOException {
        var listing = new Listing();
        listing.lines.addAll(Files.readAllLines(file));
        assertThat(listing.lines).as("%s", file).isNotEmpty();
        return listing;
    }

    void write(Path file) throws IOException {
        Files.write(file, lines);
    }

    Stream<String> lines() {
        return lines.stream();
    }

    Listing filter(Predicate<String> keep) {
        var kept = new Listing();
        lines().filter(keep).forEach(kept.lines::add);
        return kept;
    }

    void offer(String line) {
        lines.add(line);
    }

    /** The owner is a line that was offered. */
    void demand(String owner, String what) {
        lines.add(owner + NEEDS + what);
    }

    /** What would stop a user of this interface from using the later one. */
    List<String> brokenBy(Listing later) {
        Stream<String> gone = lines.stream()
                .filter(line -> !line.contains(NEEDS) && !later.lines.contains(line))
                .map(line -> "gone or changed: " + line);
        Stream<String> demanded = later.lines.stream()
                .filter(line -> line.contains(NEEDS) && !lines.contains(line))
                .filter(line -> lines.contains(line.substring(0, line.indexOf(NEEDS))))
                .map(line -> "newly demanded: " + line);
        return Stream.concat(gone, demanded).toList();
    }
}
