package io.pqtrust.lab.algorithms;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Every implementation that the lab knows. For each algorithm, the engine that pqtrust prefers comes first. */
public final class Implementations {
    /** The engine that is there only to be compared with. */
    public static final String BASELINE = "liboqs";

    private static final List<Implementation> ALL = gather();

    private Implementations() {}

    public static List<Implementation> all() {
        return ALL;
    }

    public static Implementation preferred(String name) {
        return ALL.stream()
                .filter(implementation -> implementation.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("the lab has no " + name));
    }

    public static Implementation on(String engine, String name) {
        return ALL.stream()
                .filter(implementation -> implementation.name().equals(name)
                        && implementation.subject().engine().equals(engine))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(engine + " has no " + name));
    }

    /** Keeps one engine for each algorithm. */
    public static List<Implementation> preferred(List<Implementation> implementations) {
        Set<String> seen = new HashSet<>();
        return implementations.stream()
                .filter(implementation -> seen.add(implementation.name()))
                .toList();
    }

    private static List<Implementation> gather() {
        List<Implementation> single = Stream.of(
                        CatalogueKeys.implementations(),
                        StatefulKeys.implementations(),
                        RoundThree.implementations(),
                        PhoneSchemes.implementations(),
                        Liboqs.implementations())
                .flatMap(List::stream)
                .toList();
        return Stream.concat(single.stream(), HybridKeys.implementations(preferred(single)).stream())
                .collect(groupingBy(Implementation::name, LinkedHashMap::new, toList()))
                .values()
                .stream()
                .flatMap(List::stream)
                .toList();
    }
}
