package io.pqtrust.cli.audit;

import com.google.protobuf.ByteString;
import io.pqtrust.api.FieldText;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.GetReceiptRequest;
import io.pqtrust.api.ca.v1.GetReceiptResponse;
import io.pqtrust.api.ledger.v1.ListBlocksResponse;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Receipt;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.cli.command.OutputOption;
import io.pqtrust.cli.command.Text;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.ca.Receipts;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.receipt.ReceiptFile;
import io.pqtrust.pki.receipt.ReceiptVerifier;
import io.pqtrust.pki.receipt.VerifiedReceipt;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.x509.Serial;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "receipt",
        description = "Get and verify signed proof of a record's place on the ledger.",
        subcommands = {ReceiptCommands.Get.class, ReceiptCommands.Verify.class},
        footer = "pqtrust receipt get 3fa1c07e5b9d2a64 -o alice.receipt")
public final class ReceiptCommands {
    @Command(
            name = "get",
            description = "Get the receipt of an anchored certificate, revocation, envelope, heartbeat or audit head.",
            footer = "pqtrust receipt get 3fa1c07e5b9d2a64 -o alice.receipt")
    @SuppressWarnings("NullAway.Init") // picocli sets what is required.
    static final class Get implements Action {
        @Parameters(paramLabel = "SERIAL", arity = "0..1", description = "The certificate's serial.")
        private @Nullable Serial serial;

        @Option(
                names = "--envelope",
                paramLabel = "ID",
                description = "For this envelope, which is read from the ledger, in place of a certificate.")
        private @Nullable EnvelopeId envelope;

        @Option(
                names = "--heartbeat",
                paramLabel = "ISSUER",
                description = "For this issuer's newest anchored heartbeat.")
        private @Nullable String heartbeat;

        @Option(names = "--audit-head", description = "For the newest anchored head of the CA's audit log.")
        private boolean auditHead;

        @Mixin
        private final OutputOption out = OutputOption.required("Gets the receipt.");

        @Option(names = "--revocation", description = "For the revocation or hold in force.")
        private boolean revocation;

        @Option(names = "--channel", paramLabel = "NAME", description = "For this channel, if there are several.")
        private String channel = "";

        @Override
        public Exit run(Context context) {
            long named = Stream.of(serial != null, envelope != null, heartbeat != null, auditHead)
                    .filter(given -> given)
                    .count();
            if (named != 1 || (serial == null && revocation)) {
                throw Failure.usage(
                        "give either a SERIAL, perhaps with --revocation, or one of --envelope, --heartbeat and --audit-head");
            }
            OutputFile file = out.check(context);
            GetReceiptResponse receipt = fetch(context.client());
            file.writePublic(receipt.getPem());
            return context.result(
                    asked().and("file", file)
                            .and("channel", receipt.getChannel())
                            .and("txId", receipt.getTxId())
                            .and("block", receipt.getBlock()),
                    "Wrote " + file + ", for block " + receipt.getBlock() + " of " + receipt.getChannel());
        }

        private GetReceiptResponse fetch(PqTrust client) {
            Receipts receipts = client.receipts();
            if (auditHead) {
                return receipts.auditHead(channel);
            }
            if (heartbeat != null) {
                return receipts.heartbeat(heartbeat, channel);
            }
            if (envelope != null) {
                return receipts.get(
                        LedgerRecord.newBuilder()
                                .setEnvelope(client.ledger().envelope(envelope))
                                .build(),
                        channel);
            }
            return receipts.get(GetReceiptRequest.newBuilder()
                    .setSerial(String.valueOf(serial))
                    .setRevocation(revocation)
                    .setChannel(channel)
                    .build());
        }

        private Fields asked() {
            if (serial != null) {
                return Fields.of("serial", serial);
            }
            return envelope != null
                    ? Fields.of("id", envelope)
                    : Fields.of("record", auditHead ? "audit-head" : "heartbeat");
        }
    }

    @Command(
            name = "verify",
            description = "Verify a receipt against --trust. No service is asked without --online.",
            footer = "pqtrust receipt verify alice.receipt --trust trust-list.pem")
    @SuppressWarnings("NullAway.Init") // picocli sets what is required.
    static final class Verify implements Action {
        @Parameters(paramLabel = "FILE", description = "The receipt.")
        private Path file;

        @Option(names = "--online", description = "Also find the record through your own ledger-adapter.")
        private boolean online;

        @Override
        public Exit run(Context context) {
            Path trust = context.trustFile()
                    .orElseThrow(() ->
                            Failure.usage("a receipt needs a trust list or root certificates; give --trust FILE"));
            ReceiptVerifier verifier = InputFile.read(trust, context.passwords(), ReceiptVerifier::trusting);
            ByteString encoded = InputFile.read(file, ReceiptFile::read);
            VerifiedReceipt receipt;
            try {
                receipt = verifier.verify(encoded);
            } catch (ProblemException e) {
                return invalid(context, e.code(), e.detail());
            } catch (CryptoException e) {
                return invalid(context, e.code(), e.getMessage());
            }
            if (!online) {
                return valid(
                        context,
                        receipt,
                        "That place is the CA's signed word; --online checks it against your own peer.");
            }
            try {
                ListBlocksResponse seen = context.client().receipts().confirm(receipt);
                return valid(
                        context,
                        receipt,
                        seen.getOrganisation() + " finds it there in " + Text.of(seen.getKind()) + ".");
            } catch (RefusedException e) {
                if (e.is(ProblemCode.UNTRUSTED)
                        || e.is(ProblemCode.MISSING_DEPENDENCY)
                        || e.is(ProblemCode.INVALID_CHAIN)) {
                    return invalid(context, e.code(), e.getMessage());
                }
                throw e;
            }
        }

        private Exit valid(Context context, VerifiedReceipt receipt, String reach) {
            Receipt content = receipt.content();
            Optional<String> state = receipt.status().map(status -> FieldText.of(status.getState()));
            String what = state.map(stated -> "the status \"" + stated + "\" of certificate " + receipt.serial())
                    .orElse(lead(receipt) + "certificate " + receipt.serial() + " ("
                            + receipt.chain().getFirst().subject() + ")");
            Fields result = Fields.of("valid", true)
                    .and("reason", null)
                    .and("code", null)
                    .and("online", online)
                    .and("record", receipt.kind())
                    .and("id", envelopeId(receipt))
                    .and("serial", receipt.serial())
                    .and("issuer", receipt.issuer())
                    .and("subject", receipt.certificate().map(certificate -> certificate.subject()))
                    .and("sha256", receipt.certificate().map(certificate -> Sha256.hex(certificate.der())))
                    .and("state", state)
                    .and("stated", stated(receipt))
                    .and("root", receipt.chain().getLast().subject())
                    .and("consortium", content.getConsortium())
                    .and("channel", content.getChannel())
                    .and("txId", content.getTxId())
                    .and("block", content.getBlock())
                    .and("signedAt", content.getTime());
            return context.result(
                    result,
                    "valid: " + what + ", issued by " + receipt.issuer() + ", is anchored"
                            + (receipt.isDigest() ? " as a digest" : ""),
                    "in block " + content.getBlock() + " of " + content.getChannel() + ", transaction "
                            + content.getTxId(),
                    "under " + receipt.chain().getLast().subject(),
                    reach);
        }

        private static String lead(VerifiedReceipt receipt) {
            if (receipt.certificate().isPresent()) {
                return "";
            }
            Optional<String> periodic = receipt.auditHead()
                    .map(head -> "the audit log's head at entry "
                            + head.getPosition().getSequence() + " of " + Text.of(head.getTime()))
                    .or(() -> receipt.heartbeat().map(beat -> "the heartbeat of " + Text.of(beat.getTime())));
            if (periodic.isPresent()) {
                return periodic.get() + ", signed under ";
            }
            return receipt.content().getRecord().hasTrustList()
                    ? "a trust list, by the word of "
                    : "the " + receipt.kind()
                            + envelopeId(receipt).map(id -> " " + id).orElse("") + " signed under ";
        }

        /** What a heartbeat or an audit head says. */
        private static Optional<Fields> stated(VerifiedReceipt receipt) {
            return receipt.auditHead()
                    .map(head -> Fields.of("time", head.getTime())
                            .and("entries", head.getPosition().getSequence())
                            .and("hash", Records.hex(head.getPosition().getHash())))
                    .or(() -> receipt.heartbeat()
                            .map(beat -> Fields.of("time", beat.getTime())
                                    .and("statuses", beat.getStatusCount())
                                    .and("statusRoot", Records.hex(beat.getStatusRoot()))));
        }

        private static Optional<EnvelopeId> envelopeId(VerifiedReceipt receipt) {
            return Optional.of(receipt.content().getRecord())
                    .filter(LedgerRecord::hasEnvelope)
                    .map(record -> SealedEnvelope.of(record.getEnvelope()).id());
        }

        private static Exit invalid(Context context, String code, @Nullable String reason) {
            context.result(Fields.of("valid", false).and("reason", reason).and("code", code), "invalid: " + reason);
            return Exit.REFUSED;
        }
    }
}
