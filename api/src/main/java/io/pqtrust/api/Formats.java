package io.pqtrust.api;

/** Every stored format has a version, and a reader tells a later release's data from damage. */
public final class Formats {
    private Formats() {}

    /** Versions are unsigned. */
    public static boolean isLater(int version, int known) {
        return Integer.compareUnsigned(version, known) > 0;
    }

    /** Why something of a later version is refused, with the way out. */
    public static String later(Object what, int version, int known) {
        return what + " has format version " + Integer.toUnsignedString(version) + ", and this release reads version "
                + known + "; upgrade pqtrust";
    }
}
