package io.pqtrust.kit.outbox;

import io.pqtrust.kit.outbox.OutboxStore.Claimed;
import io.pqtrust.kit.outbox.OutboxStore.Room;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * This replica's share of the room in a channel's window, which it has while there is no backlog. A row that takes credit
 * is stored as already claimed and is sent from memory, so it is written once and never read. As in Nagle's algorithm, such
 * rows wait for the answer to the last ones, so that under load every later stage works on batches. A lone row goes at once.
 */
final class ChannelCredit {
    /** Together these bound the memory of the rows that wait here. */
    private static final int MAX_ROWS = 256;

    private static final int MAX_ROW_BYTES = 32 << 10;

    /** Rows wait no longer than this for an answer, and not at all once they are this many. */
    private static final Duration LONGEST_HOLD = Duration.ofMillis(30);

    private static final int FULL_BATCH = 100;

    private final AtomicInteger credit = new AtomicInteger();
    private final BlockingQueue<Claimed> rows = new LinkedBlockingQueue<>();
    private volatile boolean windowFull;
    private volatile long heldUntil = System.nanoTime();
    private int granted;

    /** Whether an ordinary row may skip the backlog. If not, no later one may until this one has been sent. */
    boolean take(int bytes) {
        return credit.getAndUpdate(left -> bytes > MAX_ROW_BYTES ? 0 : Math.max(0, left - 1)) > 0
                && bytes <= MAX_ROW_BYTES;
    }

    /** Asks for more once half is spent, and returns whether it asked and found room. */
    boolean renew(Supplier<Room> ask) {
        if (credit.get() > granted / 2) {
            return false;
        }
        windowFull = true;
        Room room = ask.get();
        granted = room.backlog() ? 0 : Math.max(0, Math.min(room.rows(), MAX_ROWS) - rows.size());
        credit.set(granted);
        windowFull = room.rows() == 0;
        return !windowFull;
    }

    /** Gives up the credit, and returns the rows that were not sent. */
    List<Claimed> cancel() {
        credit.set(0);
        return drain();
    }

    boolean isWindowFull() {
        return windowFull;
    }

    void add(Claimed row) {
        rows.add(row);
    }

    boolean hasRows() {
        return !rows.isEmpty();
    }

    boolean holds() {
        return System.nanoTime() - heldUntil < 0 && rows.size() < FULL_BATCH;
    }

    void endHold() {
        heldUntil = System.nanoTime();
    }

    /** Returns the rows to send, and holds those that follow. */
    List<Claimed> takeBatch() {
        heldUntil = System.nanoTime() + LONGEST_HOLD.toNanos();
        return drain();
    }

    /** Shortens a sleep, in nanoseconds, to the end of the hold, since a row that is held wakes nobody. */
    long shorten(long sleep) {
        long left = heldUntil - System.nanoTime();
        return left > 0 || hasRows() ? Math.min(sleep, left) : sleep;
    }

    private List<Claimed> drain() {
        List<Claimed> all = new ArrayList<>();
        rows.drainTo(all);
        return all;
    }
}
