package io.pqtrust.cli.command;

import com.google.protobuf.Timestamp;
import io.pqtrust.api.FieldText;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.confidential.v1.Party;
import io.pqtrust.api.ledger.v1.LedgerKind;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.v1.Anchor;
import io.pqtrust.api.v1.ChannelAnchor;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The wording that commands share. */
public final class Text {
    private Text() {}

    public static String of(Anchor anchor) {
        if (anchor.getChannelsCount() > 1) {
            return anchor.getChannelsList().stream().map(Text::of).collect(Collectors.joining("; "));
        }
        return switch (anchor.getState()) {
            case ANCHOR_STATE_ANCHORED -> "block " + anchor.getBlock() + ", transaction " + anchor.getTxId();
            case ANCHOR_STATE_REJECTED -> "rejected: " + anchor.getReason();
            default -> FieldText.of(anchor.getState());
        };
    }

    private static String of(ChannelAnchor anchor) {
        Anchor.Builder alone = Anchor.newBuilder()
                .setState(anchor.getState())
                .setBlock(anchor.getBlock())
                .setTxId(anchor.getTxId())
                .setReason(anchor.getReason());
        return anchor.getChannel() + ": " + of(alone.build());
    }

    public static String of(LedgerKind kind) {
        return switch (kind) {
            case LEDGER_KIND_LOCAL -> "the local single-node ledger";
            case LEDGER_KIND_FABRIC -> "Hyperledger Fabric";
            default -> "a ledger of an unknown kind";
        };
    }

    public static String of(Party party) {
        return party.getSubject() + " (" + party.getSerial() + ")";
    }

    /** Follows the name of a signer who has left since. */
    public static String left(Instant time, RevocationReason reason) {
        return ", who has left (" + FieldText.of(reason).replace('-', ' ') + ", " + of(time) + ")";
    }

    public static String of(Timestamp time) {
        return of(Timestamps.toInstant(time));
    }

    public static String of(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    public static String labelled(String label, Object value) {
        return "%-12s %s".formatted(label, value);
    }

    /** Aligns the columns. The last is left ragged, so it is the place for text of any length. */
    public static List<String> table(List<String> heading, List<List<String>> rows) {
        List<List<String>> all = new ArrayList<>(List.of(heading));
        all.addAll(rows);
        var format = new StringBuilder();
        for (int column = 0; column < heading.size() - 1; column++) {
            int width = 1;
            for (List<String> row : all) {
                width = Math.max(width, row.get(column).length());
            }
            format.append("%-").append(width).append("s  ");
        }
        String line = format + "%s";
        return all.stream()
                .map(row -> line.formatted(row.toArray()).stripTrailing())
                .toList();
    }
}
