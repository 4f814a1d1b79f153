package io.pqtrust.adapter.ledger;

import org.jspecify.annotations.Nullable;

/** Keeps a stream of blocks open for a worker, for as long as it asks for them in order. */
public final class BlockFollower implements AutoCloseable {
    private final Ledger ledger;
    private Ledger.@Nullable Blocks blocks;
    private long next;

    public BlockFollower(Ledger ledger) {
        this.ledger = ledger;
    }

    /** Waits for that block. After a failure, close this before asking again. */
    public Block read(long number) {
        if (blocks == null || next != number) {
            close();
            blocks = ledger.blocks(number);
        }
        Block block = blocks.next();
        next = block.number() + 1;
        return block;
    }

    /** Whether the block after the last one read is known to exist already. */
    public boolean isReady() {
        return blocks != null && blocks.isReady();
    }

    @Override
    public void close() {
        Ledger.Blocks closing = blocks;
        blocks = null;
        if (closing != null) {
            closing.close();
        }
    }
}
