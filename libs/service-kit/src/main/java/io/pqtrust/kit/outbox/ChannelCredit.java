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
 * A batch costs those stages as much as several records do, so where rows come fast, they wait even after the answer.
 */
final class ChannelCredit {
    /** Together these bound the memory of the rows that wait here. A larger row takes several credits. */
    private static final int MAX_ROWS = 256;

    private static final int BYTES_PER_CREDIT = 32 << 10;

    /** Rows wait no longer than this for an answer, and not at all once they are this many. */
    private static final Duration LONGEST_HOLD = Duration.ofMillis(40);

    private static final int FULL_BATCH = 100;

    /** The next batch waits this long for each row but the first, so batches grow once rows come faster than this. */
    private static final Duration PACE = Duration.ofMillis(5);

    private final AtomicInteger credit = new AtomicInteger();
    private final BlockingQueue<Claimed> rows = new LinkedBlockingQueue<>();
    private volatile boolean windowFull;
    private volatile long heldUntil = System.nanoTime();
    private volatile long pacedUntil = heldUntil;
    private int granted;

    /** Whether an ordinary row may skip the backlog. If not, no later one may until this one has been sent. */
    boolean take(int bytes) {
        int price = price(bytes);
        return credit.getAndUpdate(left -> Math.max(0, left - price)) >= price;
    }

    /** Asks for more once half is spent, and returns whether it asked and found room. */
    boolean renew(Supplier<Room> ask) {
        if (credit.get() > granted / 2) {
            return false;
        }
        windowFull = true;
        Room room = ask.get();
        int held = rows.stream()
                .mapToInt(row -> price(row.event().getRecord().getSerializedSize()))
                .sum();
        granted = room.backlog() ? 0 : Math.max(0, Math.min(room.rows(), MAX_ROWS) - held);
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

    void answered() {
        heldUntil = pacedUntil;
    }

    /** Returns the rows to send, and holds those that follow. */
    List<Claimed> takeBatch() {
        List<Claimed> batch = drain();
        long now = System.nanoTime();
        pacedUntil = now + pause(batch.size()).toNanos();
        heldUntil = now + LONGEST_HOLD.toNanos();
        return batch;
    }

    /** How long the rows after a batch of this many wait, however soon it is answered. */
    static Duration pause(int rows) {
        Duration pause = PACE.multipliedBy(rows - 1);
        return pause.compareTo(LONGEST_HOLD) < 0 ? pause : LONGEST_HOLD;
    }

    /** Shortens a sleep, in nanoseconds, to the end of the hold, since a row that is held wakes nobody. */
    long shorten(long sleep) {
        long left = heldUntil - System.nanoTime();
        return left > 0 || hasRows() ? Math.min(sleep, left) : sleep;
    }

    private static int price(int bytes) {
        return 1 + bytes / BYTES_PER_CREDIT;
    }

    private List<Claimed> drain() {
        List<Claimed> all = new ArrayList<>();
        rows.drainTo(all);
        return all;
    }
}
