package io.pqtrust.lab.result;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How far an algorithm can be relied on. */
public enum Maturity {
    STANDARD,
    HYBRID,
    EXPERIMENTAL,
    CLASSICAL,
    /** Sound as far as is known, but measured only: pqtrust never issues it. */
    LAB_ONLY,
    /** Dropped by NIST after attacks. */
    DROPPED,
    BROKEN,
    /** Run with parameters that are too small to protect anything. */
    INSECURE;

    @JsonValue
    public String text() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public boolean isUnsafe() {
        return this == DROPPED || this == BROKEN || this == INSECURE;
    }

    /** The standing of two algorithms that are both needed. */
    public Maturity and(Maturity other) {
        return compareTo(other) > 0 ? this : other;
    }
}
