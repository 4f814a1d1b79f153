package io.pqtrust.adapter.ledger;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The copies that are under way, at most one to each channel. */
@Component
public final class CopyJobs {
    /** Without a source channel, it is a move from the local ledger. */
    public record Copy(String channel, Optional<String> source, long nextBlock) {}

    private final JdbcClient jdbc;

    public CopyJobs(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Asking again for one that is under way changes nothing. */
    public void start(Ledger from, Ledger to) {
        if (from.channel().equals(to.channel())) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "channel " + to.channel() + " cannot be copied to itself");
        }
        jdbc.sql("INSERT INTO copies (channel, source) VALUES (?, ?) ON CONFLICT DO NOTHING")
                .params(to.channel(), from.channel())
                .update();
        if (to(to.channel())
                .flatMap(Copy::source)
                .filter(from.channel()::equals)
                .isEmpty()) {
            throw new ProblemException(
                    ProblemCode.ALREADY_EXISTS,
                    "another copy to " + to.channel() + " is under way; wait for it to end");
        }
    }

    /** Replaces any other copy to this channel. */
    public void startMove(String channel) {
        jdbc.sql(
                        "INSERT INTO copies (channel) VALUES (?) ON CONFLICT (channel) DO UPDATE SET source = NULL, next_block = 0")
                .param(channel)
                .update();
    }

    public boolean isUnderWay(String channel) {
        return to(channel).isPresent();
    }

    public boolean isMoving(String channel) {
        return to(channel).filter(copy -> copy.source().isEmpty()).isPresent();
    }

    public Optional<Copy> to(String channel) {
        return jdbc.sql("SELECT source, next_block FROM copies WHERE channel = ?")
                .param(channel)
                .query((row, index) ->
                        new Copy(channel, Optional.ofNullable(row.getString("source")), row.getLong("next_block")))
                .optional();
    }

    public void advance(Copy copy, long nextBlock) {
        jdbc.sql("UPDATE copies SET next_block = ? WHERE channel = ? AND next_block = ?")
                .params(nextBlock, copy.channel(), copy.nextBlock())
                .update();
    }

    public void finish(Copy copy) {
        jdbc.sql("DELETE FROM copies WHERE channel = ? AND next_block = ?")
                .params(copy.channel(), copy.nextBlock())
                .update();
    }
}
