package io.pqtrust.e2e.faults;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Fails each kind of write that passes one link, once in each spell, and remembers which it has. */
final class Sabotage {
    /** The two ways in which a write fails. */
    enum Way {
        /** It does not reach the server. */
        NOT_STORED,
        /** It is committed, and the writer does not hear so. */
        STORED
    }

    private record Spell(Way way, Set<String> struck) {}

    private final Map<Way, Set<String>> failed =
            Map.of(Way.NOT_STORED, ConcurrentHashMap.newKeySet(), Way.STORED, ConcurrentHashMap.newKeySet());
    private volatile Spell spell;

    void begin(Way way) {
        spell = new Spell(way, ConcurrentHashMap.newKeySet());
    }

    void end() {
        spell = null;
    }

    /** Whether this write is to fail that way. If so it counts as failed. */
    boolean strikes(Way way, String write) {
        Spell now = spell;
        if (now == null || now.way() != way || !now.struck().add(write)) {
            return false;
        }
        failed.get(way).add(write);
        return true;
    }

    /** What the present spell has failed. */
    Set<String> struck() {
        return Set.copyOf(spell.struck());
    }

    Set<String> failed(Way way) {
        return Set.copyOf(failed.get(way));
    }
}
