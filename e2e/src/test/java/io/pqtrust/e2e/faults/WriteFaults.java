package io.pqtrust.e2e.faults;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Fails each kind of write that passes one link, once in each spell, and remembers which it has. */
final class WriteFaults {
    /** The two ways in which a write fails. */
    enum Failure {
        /** It does not reach the server. */
        NOT_STORED,
        /** It is committed, and the writer does not hear so. */
        STORED
    }

    private record Window(Failure way, Set<String> struck) {}

    private final Map<Failure, Set<String>> failed =
            Map.of(Failure.NOT_STORED, ConcurrentHashMap.newKeySet(), Failure.STORED, ConcurrentHashMap.newKeySet());
    private volatile Window window;

    void begin(Failure way) {
        window = new Window(way, ConcurrentHashMap.newKeySet());
    }

    void end() {
        window = null;
    }

    /** Whether this write is to fail that way. If so it counts as failed. */
    boolean strikes(Failure way, String write) {
        Window now = window;
        if (now == null || now.way() != way || !now.struck().add(write)) {
            return false;
        }
        failed.get(way).add(write);
        return true;
    }

    /** What the present spell has failed. */
    Set<String> struck() {
        return Set.copyOf(window.struck());
    }

    Set<String> failed(Failure way) {
        return Set.copyOf(failed.get(way));
    }
}
