package io.pqtrust.lab.algorithms;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.pqtrust.cli.command.Failure;
import io.pqtrust.lab.result.Subject;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The options that choose algorithms. */
public final class Selection {
    @Option(
            names = "--level",
            split = ",",
            paramLabel = "N",
            description = "NIST levels. As in the papers, 1 and 2 go together, and so do 4 and 5.")
    List<Integer> levels = List.of();

    @Option(
            names = "--family",
            split = ",",
            paramLabel = "NAME",
            description = "Whole families, such as ml-dsa or rainbow; see `pqtrust lab algorithms`.")
    List<String> families = List.of();

    @Option(names = "--algorithm", split = ",", paramLabel = "NAME", description = "These algorithms.")
    List<String> names = List.of();

    @Option(
            names = "--engine",
            split = ",",
            paramLabel = "NAME",
            description = "Only these engines: native, bouncycastle or liboqs.")
    List<String> engines = List.of();

    @Option(names = "--all", description = "Every algorithm, not the usual few. This takes long.")
    boolean all;

    /** Whether the user left the choice of algorithms to the command. */
    public boolean isUsual() {
        return !all && families.isEmpty() && names.isEmpty();
    }

    public boolean hasLevel(Subject subject) {
        if (levels.stream().anyMatch(level -> level < 1 || level > 5)) {
            throw Failure.usage("--level must be from 1 to 5");
        }
        return levels.isEmpty()
                || levels.stream().anyMatch(level -> Subject.band(level) == Subject.band(subject.level()));
    }

    public boolean isAll() {
        return all;
    }

    public boolean hasEngines() {
        return !engines.isEmpty();
    }

    public boolean hasLevels() {
        return !levels.isEmpty();
    }

    /**
     * The implementations that the options select, among those that the command can use.
     *
     * @param usual those that run unless others are named
     */
    public List<Implementation> choose(Predicate<Implementation> usable, Predicate<Implementation> usual) {
        Predicate<Subject> wanted = wanted();
        List<Implementation> chosen = Implementations.all().stream()
                .filter(usable)
                .filter(implementation -> !isUsual() || usual.test(implementation))
                .filter(implementation -> wanted.test(implementation.subject()))
                .toList();
        for (String name : names) {
            String known = algorithm(name);
            if (chosen.stream()
                    .noneMatch(implementation -> implementation.name().equals(known))) {
                throw Failure.usage(known + " does not suit this command, or the level or engine that was given");
            }
        }
        if (chosen.isEmpty()) {
            throw Failure.usage(
                    "no algorithm that suits this command matches those options; see `pqtrust lab algorithms`, or add --all");
        }
        return chosen;
    }

    /** Whether a subject passes the options. With none, every subject does. */
    public Predicate<Subject> wanted() {
        Set<String> algorithms = names.stream().map(Selection::algorithm).collect(toSet());
        Set<String> wholeFamilies = resolve(families, "family", Subject::family);
        Set<String> makers = resolve(engines, "engine", Selection::maker);
        return subject -> hasLevel(subject)
                && (makers.isEmpty() || makers.contains(maker(subject)))
                && ((algorithms.isEmpty() && wholeFamilies.isEmpty())
                        || algorithms.contains(subject.name())
                        || wholeFamilies.contains(subject.family()));
    }

    /** An engine's name without its release. */
    private static String maker(Subject subject) {
        return subject.engine().replaceFirst("-[\\d.]+$", "");
    }

    private static Set<String> resolve(List<String> given, String what, Function<Subject, String> property) {
        List<String> known = Implementations.all().stream()
                .map(Implementation::subject)
                .map(property)
                .distinct()
                .sorted()
                .toList();
        return given.stream()
                .map(text -> known.stream()
                        .filter(name -> fold(name).equals(fold(text)))
                        .findFirst()
                        .orElseThrow(() -> Failure.usage("there is no %s '%s' here; give one of %s"
                                .formatted(what, text, String.join(", ", known)))))
                .collect(toSet());
    }

    private static String algorithm(String text) {
        List<Implementation> all = Implementations.all();
        return all.stream()
                .filter(implementation -> Stream.concat(
                                Stream.of(implementation.name()),
                                implementation.issued().stream().flatMap(row -> row.aliases().stream()))
                        .anyMatch(name -> fold(name).equals(fold(text))))
                .map(Implementation::name)
                .findFirst()
                .orElseThrow(() -> {
                    String near = all.stream()
                            .map(Implementation::name)
                            .distinct()
                            .filter(name -> fold(name).contains(fold(text)))
                            .limit(6)
                            .collect(joining(", "));
                    return Failure.usage("the lab has no algorithm '" + text + "'"
                            + (near.isEmpty() ? "" : "; it has " + near) + "; see `pqtrust lab algorithms`");
                });
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    }
}
