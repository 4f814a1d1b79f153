package io.pqtrust.cli.exchange;

import io.pqtrust.api.record.v1.PrekeyKind;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.LabelledLines;
import io.pqtrust.cli.command.Output;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.cli.command.Text;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.VerifiedUser;

/** The output about an exchanged key, once it is in its file. */
record KeyReport(SharedKey shared, OutputFile file) {
    static KeyReport saving(SharedKey shared, OutputFile file) {
        try {
            file.writeSecret(shared.key().reveal());
        } catch (Failure e) {
            throw e.code().equals(OutputFile.EXISTS)
                    ? e.noting("it is the key of envelope " + shared.id())
                    : e.noting("the key of envelope " + shared.id() + " was not saved");
        }
        return new KeyReport(shared, file);
    }

    static void warnOfRecipients(SharedKey sent, Context context) {
        sent.peersWithoutPrekey()
                .forEach(peer -> context.warn(peer + " has no prekey, so this key has no forward secrecy"));
        sent.unreachedDevices().forEach(device -> context.warn(unreached(device.toString())));
    }

    static String unreached(String device) {
        return "the device " + device + " has no prekey, so the key went only to that user's other devices";
    }

    static Fields of(VerifiedUser peer) {
        Fields fields = Fields.of("serial", peer.serial()).and("subject", peer.subject());
        peer.departure().ifPresent(left -> fields.and("leftAt", left.time()).and("leftReason", left.reason()));
        return fields;
    }

    static String text(VerifiedUser peer) {
        return peer
                + peer.departure()
                        .map(left -> Text.left(left.time(), left.reason()))
                        .orElse("");
    }

    Exit print(String direction, Object peers, Output output) {
        LabelledLines lines = new LabelledLines().add("envelope", shared.id());
        shared.peers().forEach(peer -> lines.add(direction, text(peer)));
        lines.addIf(shared.recipientCount() > shared.peers().size(), "group", shared.recipientCount() + " recipients")
                .addIf(!shared.context().isEmpty(), "context", shared.context())
                .add("anchor", shared.anchor())
                .add("secrecy", secrecy(shared.prekeyKind()))
                .add("key", file + ", fingerprint " + shared.fingerprint());
        return output.result(
                Fields.of("id", shared.id())
                        .and(direction, peers)
                        .and("recipientCount", shared.recipientCount())
                        .and("context", shared.context())
                        .and("time", shared.time())
                        .and("expiresAt", shared.expiresAt())
                        .and("forwardSecret", shared.isForwardSecret())
                        .and("prekeyKind", shared.prekeyKind())
                        .and("fingerprint", shared.fingerprint())
                        .and("anchor", shared.anchor()),
                lines);
    }

    static String secrecy(PrekeyKind kind) {
        return switch (kind) {
            case PREKEY_KIND_ONE_TIME -> "forward, by one-time prekey";
            case PREKEY_KIND_FALLBACK -> "forward, by fallback prekey";
            default -> "not forward: a long-term key opens it for good";
        };
    }
}
