package io.pqtrust.cli.command;

import com.google.protobuf.ProtocolMessageEnum;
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
import java.util.stream.Collectors;

/** The wording that commands share. */
public final class Text {
    private Text() {}

    /** A value in words. Times are cut to the second. */
    public static String of(Object value) {
        return switch (value) {
            case Anchor anchor -> place(anchor);
            case Party party -> party.getSubject() + " (" + party.getSerial() + ")";
            case LedgerKind.LEDGER_KIND_LOCAL -> "the local single-node ledger";
            case LedgerKind.LEDGER_KIND_FABRIC -> "Hyperledger Fabric";
            case LedgerKind _ -> "a ledger of an unknown kind";
            case ProtocolMessageEnum choice -> FieldText.of(choice);
            case Timestamp time -> of(Timestamps.toInstant(time));
            case Instant time -> time.truncatedTo(ChronoUnit.SECONDS).toString();
            default -> value.toString();
        };
    }

    private static String place(Anchor anchor) {
        if (anchor.getChannelsCount() > 1) {
            return anchor.getChannelsList().stream().map(Text::place).collect(Collectors.joining("; "));
        }
        return switch (anchor.getState()) {
            case ANCHOR_STATE_ANCHORED -> "block " + anchor.getBlock() + ", transaction " + anchor.getTxId();
            case ANCHOR_STATE_REJECTED -> "rejected: " + anchor.getReason();
            default -> FieldText.of(anchor.getState());
        };
    }

    private static String place(ChannelAnchor anchor) {
        Anchor.Builder alone = Anchor.newBuilder()
                .setState(anchor.getState())
                .setBlock(anchor.getBlock())
                .setTxId(anchor.getTxId())
                .setReason(anchor.getReason());
        return anchor.getChannel() + ": " + place(alone.build());
    }

    /** Follows the name of a signer who has left since. */
    public static String left(Instant time, RevocationReason reason) {
        return ", who has left (" + FieldText.of(reason).replace('-', ' ') + ", " + of(time) + ")";
    }
}
