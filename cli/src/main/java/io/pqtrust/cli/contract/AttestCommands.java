package io.pqtrust.cli.contract;

import static java.util.Objects.requireNonNull;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.confidential.v1.Attestation;
import io.pqtrust.api.confidential.v1.SignerRevocation;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.cli.command.LabelledLines;
import io.pqtrust.cli.command.Text;
import io.pqtrust.cli.command.UserArgument;
import io.pqtrust.client.Session;
import io.pqtrust.client.confidential.Attestations;
import io.pqtrust.client.confidential.DetachedSignature;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.attest.AttestationId;
import io.pqtrust.pki.attest.DocumentDigest;
import io.pqtrust.pki.file.FileKind;
import io.pqtrust.pki.file.PkiFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "attest",
        description =
                "Have chaincode verify a signature over a document, and record the result. No block holds the document.",
        subcommands = {
            AttestCommands.Sign.class,
            AttestCommands.Verify.class,
            AttestCommands.Show.class,
            AttestCommands.Find.class
        },
        footer = "pqtrust attest sign contract.pdf --as alice")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class AttestCommands {
    /** The options of a new attestation. */
    static final class AttestationOptions {
        @Mixin
        private final ContractOptions.AsUser user = new ContractOptions.AsUser();

        @Option(
                names = "--listed",
                description =
                        "Put the document's SHA-256 on the ledger, for `attest find`. Members can then test guesses at it.")
        private boolean listed;

        Attestations attestations(Context context) {
            Attestations attestations = context.client().attestations().onChannel(user.channel);
            return listed ? attestations.listed() : attestations;
        }

        Exit report(Attestation attestation, Context context) {
            if (!listed) {
                context.note(
                        "Keep the id with the document: the ledger does not hold it, and nothing else finds this.");
            }
            return print(attestation, context);
        }
    }

    @Command(
            name = "sign",
            description = "Sign a document of any size with your identity. Only its hash leaves this machine.",
            footer = "pqtrust attest sign contract.pdf --as alice --listed")
    static final class Sign implements Action {
        @Parameters(paramLabel = "FILE", description = "The document.")
        private Path file;

        @Mixin
        private final AttestationOptions recording = new AttestationOptions();

        @Override
        public Exit run(Context context) {
            DocumentDigest document = InputFile.digest(file);
            return recording.report(
                    recording.attestations(context).sign(recording.user.session(context), document), context);
        }
    }

    @Command(
            name = "verify",
            description = "Record whether a detached signature is good. The endorsing peers see what was signed.",
            footer = "pqtrust attest verify notes.txt --signature notes.sig --key vendor.pem --as bob")
    static final class Verify implements Action {
        @Parameters(paramLabel = "FILE", description = "The document.")
        private Path file;

        @Option(names = "--signature", required = true, paramLabel = "FILE", description = "As bytes, hex or base64.")
        private Path signature;

        @Option(names = "--over-digest", description = "What was signed is the 32 bytes of the document's SHA-256.")
        private boolean overDigest;

        @Option(names = "--signer", paramLabel = "SERIAL|NAME", description = "Who signed: " + UserArgument.MEANING)
        private @Nullable String signer;

        @Option(
                names = "--key",
                paramLabel = "FILE",
                description = "In place of that, a public key or any certificate for it.")
        private @Nullable Path key;

        @Mixin
        private final AttestationOptions recording = new AttestationOptions();

        @Override
        public Exit run(Context context) {
            if ((signer == null) == (key == null)) {
                throw Failure.usage("give either --signer or --key");
            }
            byte[] bytes = SignatureFile.read(signature);
            DetachedSignature detached = overDigest
                    ? DetachedSignature.overDigest(InputFile.digest(file), bytes)
                    : DetachedSignature.overDocument(
                            InputFile.read(
                                    file,
                                    DocumentDigest.MAX_DOCUMENT_BYTES,
                                    "have its SHA-256 signed, and use --over-digest"),
                            bytes);
            Attestations attestations = recording.attestations(context);
            Session session = recording.user.session(context);
            Attestation made = key == null
                    ? byUser(attestations, detached, requireNonNull(signer), context)
                    : attestations.verify(
                            session, detached, InputFile.read(key, context.passwords(), Verify::publicKey));
            return recording.report(made, context);
        }

        /** The directory names no revoked user, so it is asked last. */
        private Attestation byUser(
                Attestations attestations, DetachedSignature detached, String text, Context context) {
            Session session = recording.user.session(context);
            return UserArgument.identity(text, context.wallets())
                    .map(identity -> attestations.verify(session, detached, identity))
                    .orElseGet(() -> attestations.verify(session, detached, recording.user.find(text, context)));
        }

        private static PublicKey publicKey(PkiFile content) {
            return content.holds(FileKind.CERTIFICATE)
                    ? content.chain().getFirst().publicKey()
                    : content.publicKeys().getFirst();
        }
    }

    @Command(
            name = "show",
            description = "Show an attestation, and whether its signer was revoked before or after it.",
            footer = "pqtrust attest show 8c41e7d20b9a4f6385d1a07c3e92b5f4 --document contract.pdf")
    static final class Show implements Action {
        @Parameters(paramLabel = "ID", description = "The attestation's id.")
        private AttestationId id;

        @Option(
                names = "--document",
                paramLabel = "FILE",
                description = "Check that this is the document that was attested.")
        private @Nullable Path document;

        @Mixin
        private final ContractOptions.OnChannel where = new ContractOptions.OnChannel();

        @Override
        public Exit run(Context context) {
            Attestations attestations = context.client().attestations().onChannel(where.channel);
            if (document != null) {
                return print(attestations.get(id, InputFile.digest(document)), context);
            }
            Attestation attestation = attestations.get(id);
            context.note("This does not show which document was attested; --document checks that.");
            return print(attestation, context);
        }
    }

    @Command(
            name = "find",
            description = "Show a document's listed attestations. Exits with 1 if none is valid.",
            footer = "pqtrust attest find contract.pdf")
    static final class Find implements Action {
        @Parameters(paramLabel = "FILE", description = "The document.")
        private Path file;

        @Mixin
        private final ContractOptions.OnChannel where = new ContractOptions.OnChannel();

        @Override
        public Exit run(Context context) {
            List<Attestation> found = new ArrayList<>();
            context.client()
                    .attestations()
                    .onChannel(where.channel)
                    .find(InputFile.digest(file))
                    .forEach(one -> found.add(brief(one)));
            found.sort(Comparator.comparing(one -> Timestamps.toInstant(one.getTime())));
            List<String> lines = new ArrayList<>(List.of("Listed attestations of " + file + ": " + found.size()));
            found.forEach(one -> {
                lines.add("");
                lines(one).forEach(lines::add);
            });
            context.result(Fields.of("attestations", found), lines);
            return found.stream().anyMatch(Attestation::getValid) ? Exit.SUCCESS : Exit.REFUSED;
        }
    }

    private static Exit print(Attestation attestation, Context context) {
        context.result(brief(attestation), lines(attestation));
        return attestation.getValid() ? Exit.SUCCESS : Exit.REFUSED;
    }

    /** The attestation without the signed request and the evidence, which the SDK has verified. */
    private static Attestation brief(Attestation attestation) {
        return attestation.toBuilder().clearClaim().clearEvidence().build();
    }

    private static LabelledLines lines(Attestation attestation) {
        LabelledLines lines = new LabelledLines()
                .addIf(attestation.hasId(), "id", attestation.getId())
                .add("result", attestation.getValid() ? "valid" : "invalid: " + attestation.getReason())
                .add("recorded", Text.of(attestation.getTime()) + ", in transaction " + attestation.getTxId())
                .add(
                        "signer",
                        attestation.hasSigner()
                                ? attestation.getSigner()
                                : "the uncertified key " + attestation.getKeyHash())
                .add("algorithm", attestation.getAlgorithm())
                .add("submitter", attestation.getSubmitter());
        if (attestation.hasRevocation()) {
            SignerRevocation revocation = attestation.getRevocation();
            lines.add(
                    "revoked",
                    Text.of(revocation.getOrder()) + " this was recorded; dated " + Text.of(revocation.getTime()) + " ("
                            + Text.of(revocation.getReason()) + ")");
        } else if (attestation.hasSigner()) {
            var now = attestation.getSignerNow();
            lines.add("signer now", now.getValid() ? "good" : now.getReason());
        }
        return lines;
    }
}
