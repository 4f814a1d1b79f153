package io.pqtrust.lab.result;

import java.util.Locale;

/**
 * What a row is about.
 *
 * @param level the claimed NIST category; for a classical algorithm, the one that the papers set it beside; 0 if none
 */
public record Subject(String name, String family, int level, Maturity standing, String engine) {
    /** The papers group the levels as 1 and 2, 3, and 4 and 5. Returns 1, 3 or 5. */
    public static int band(int level) {
        return level <= 2 ? 1 : level == 3 ? 3 : 5;
    }

    /** The name, with a warning that goes wherever the name goes. */
    public String label() {
        return standing.isUnsafe() ? name + " (" + standing.text().toUpperCase(Locale.ROOT) + ")" : name;
    }

    /** A signature algorithm and a KEM, used together. */
    public Subject with(Subject other) {
        return new Subject(
                name + " + " + other.name,
                family + " + " + other.family,
                Math.min(level, other.level),
                standing.and(other.standing),
                engine.equals(other.engine) ? engine : engine + " + " + other.engine);
    }
}
