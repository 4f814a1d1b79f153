package io.pqtrust.adapter.fabric;

/**
 * The blocks that a peer has, from {@code first} to {@code height} exclusive. The first is 0 unless it joined from a
 * snapshot.
 */
record BlockRange(long first, long height) {
    boolean holds(long block) {
        return first <= block && block < height;
    }

    /** Whether a stream can start there: at a block that the peer has, or at the next that it will get. */
    boolean reaches(long block) {
        return first <= block && block <= height;
    }

    @Override
    public String toString() {
        if (first == 0) {
            return "has " + height + " blocks";
        }
        return "joined from a snapshot, and has "
                + (first == height ? "no block yet" : "blocks " + first + " to " + (height - 1));
    }
}
