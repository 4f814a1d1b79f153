package io.pqtrust.cli.exchange;

import io.pqtrust.api.Timestamps;
import io.pqtrust.api.kex.v1.Candidate;
import io.pqtrust.api.kex.v1.EncapsulateRequest;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.cli.command.LabelledLines;
import io.pqtrust.cli.command.Output;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.cli.command.Text;
import io.pqtrust.cli.command.UserArgument;
import io.pqtrust.client.HostedKeys;
import io.pqtrust.client.HostedSession;
import io.pqtrust.client.LoginToken;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.x509.Serial;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "hosted",
        description = {
            "Use keys that kex-service keeps for a user, under PQTRUST_HOSTED_PASSWORD or a typed password.",
            HostedCommands.CAVEAT
        },
        subcommands = {
            HostedCommands.DepositKeys.class,
            HostedCommands.LogIn.class,
            HostedCommands.Encapsulate.class,
            HostedCommands.Decapsulate.class,
            HostedCommands.Withdraw.class
        },
        footer = "pqtrust hosted deposit alice")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class HostedCommands {
    static final String CAVEAT = "kex-service can act as a hosted user and sees every key exchanged.";

    private static final String USER =
            "The hosted user: an identity's serial, a wallet here, a subject or a common name.";

    @Command(
            name = "deposit",
            description = {"Hand a copy of a user's private keys to kex-service.", CAVEAT},
            footer = "pqtrust hosted deposit alice")
    static final class DepositKeys implements Action {
        @Parameters(paramLabel = "NAME|SERIAL", description = "The wallet; or with key files, the identity's serial.")
        private String user;

        @ArgGroup(exclusive = false)
        private @Nullable KeyFiles files;

        static final class KeyFiles {
            @Option(
                    names = "--identity-key",
                    required = true,
                    paramLabel = "FILE",
                    description = "PKCS#8, as it is or under the same password.")
            private Path identity;

            @Option(
                    names = "--kem-key",
                    required = true,
                    paramLabel = "FILE",
                    description = "The same for the KEM key.")
            private Path kem;
        }

        @Override
        public Exit run(Context context) {
            HostedKeys hosted = context.client().hostedKeys();
            KeyFiles given = files;
            var deposit = given == null
                    ? hosted.deposit(
                            context.wallets().read(user).name(),
                            context.passwords().forHostedKeys(true))
                    : hosted.deposit(
                            identity(user, context),
                            InputFile.read(given.identity),
                            InputFile.read(given.kem),
                            context.passwords().forHostedKeys(true));
            context.warn(CAVEAT);
            return context.result(
                    deposit,
                    "The keys of " + deposit.getSerial() + " are hosted until " + Text.of(deposit.getExpiresAt()));
        }
    }

    @Command(
            name = "login",
            description = "Log in by password, and print the token.",
            footer = "pqtrust hosted login 'CN=Alice,O=Bank A' --audience payroll")
    static final class LogIn implements Action {
        @Parameters(paramLabel = "SERIAL|NAME", description = USER)
        private String user;

        @Mixin
        private final LoginOptions options = new LoginOptions();

        @Override
        public Exit run(Context context) {
            String audience = options.audience;
            LoginToken token = audience == null ? session(user, context).token() : token(user, audience, context);
            return LoginOptions.print(token, context.output());
        }
    }

    @Command(
            name = "encapsulate",
            description = "Have kex-service send a new key, and write it once it is anchored.",
            footer = "pqtrust hosted encapsulate --from Alice --to 'O=Bank B,CN=Bob' --key-out sent.key")
    static final class Encapsulate implements Action {
        @Option(names = "--from", required = true, paramLabel = "SERIAL|NAME", description = USER)
        private String from;

        @Mixin
        private final SendKeyOptions options = new SendKeyOptions();

        @Mixin
        private final KeyOutputOption keyOut = new KeyOutputOption();

        @Override
        public Exit run(Context context) {
            OutputFile file = OutputFile.check(keyOut.path, context);
            var request = EncapsulateRequest.newBuilder()
                    .setContext(options.purpose)
                    .setAllowNoForwardSecrecy(options.allowsNoForwardSecrecy());
            options.to.forEach(who -> request.addTo(UserArgument.identity(who, context.wallets())
                    .map(CertificateQuery::toString)
                    .orElse(who)));
            HostedSession sender = session(from, context);
            HostedSession.Key sent = NoForwardSecrecyOption.suggested(() -> sender.encapsulate(request.build()));
            sent.unreachedDevices().forEach(device -> context.warn(KeyReport.unreached(describe(device))));
            return deliver(sent, "to", file, context.output());
        }
    }

    @Command(
            name = "decapsulate",
            description = "Have kex-service open an envelope, and write its key.",
            footer = {
                "pqtrust hosted decapsulate 8c41e7d20b9a4f6385d1a07c3e92b5f4 \\",
                "    --as Bob --from 'O=Bank A,CN=Alice' --key-out received.key"
            })
    static final class Decapsulate implements Action {
        @Parameters(paramLabel = "ID", description = "The envelope's id.")
        private EnvelopeId id;

        @Option(names = "--as", required = true, paramLabel = "SERIAL|NAME", description = USER)
        private String as;

        @Mixin
        private final ExpectedSenderOption sender = new ExpectedSenderOption();

        @Mixin
        private final KeyOutputOption keyOut = new KeyOutputOption();

        @Override
        public Exit run(Context context) {
            OutputFile file = OutputFile.checkForReceivedKey(keyOut.path, context);
            Optional<String> from = sender.forService(context.wallets());
            HostedSession session = session(as, context);
            // Opening confirms the envelope, so another key in the file has to be refused first.
            if (file.storedKey().filter(stored -> !session.isKeyOf(id, stored)).isPresent()) {
                file.requireReplaceable();
            }
            HostedSession.Key received =
                    from.map(expected -> session.decapsulate(id, expected)).orElseGet(() -> session.decapsulate(id));
            return deliver(received, "from", file, context.output());
        }
    }

    @Command(
            name = "withdraw",
            description = "Delete a deposit. The keys are not given back.",
            footer = "pqtrust hosted withdraw Alice")
    static final class Withdraw implements Action {
        @Parameters(paramLabel = "SERIAL|NAME", description = USER)
        private String user;

        @Option(
                names = "--as-operator",
                description = "Use the operator's token in place of the password. Give a serial or a wallet.")
        private boolean operator;

        @Override
        public Exit run(Context context) {
            Serial serial;
            if (operator) {
                CertificateQuery identity = identity(user, context);
                context.client().hostedKeys().withdraw(identity);
                serial = identity.serial();
            } else {
                HostedSession session = session(user, context);
                session.withdraw();
                serial = session.serial();
            }
            return context.result(Fields.of("serial", serial), "The hosted keys of " + serial + " are deleted");
        }
    }

    private static CertificateQuery identity(String user, Context context) {
        return UserArgument.identity(user, context.wallets()).orElseGet(() -> CertificateQuery.parse(user));
    }

    private static HostedSession session(String user, Context context) {
        HostedKeys hosted = context.client().hostedKeys();
        Optional<CertificateQuery> identity = UserArgument.identity(user, context.wallets());
        char[] password = context.passwords().forHostedKeys(false);
        return identity.map(known -> hosted.login(known, password)).orElseGet(() -> hosted.login(user, password));
    }

    private static LoginToken token(String user, String audience, Context context) {
        HostedKeys hosted = context.client().hostedKeys();
        Optional<CertificateQuery> identity = UserArgument.identity(user, context.wallets());
        char[] password = context.passwords().forHostedKeys(false);
        return identity.map(known -> hosted.login(known, password, audience))
                .orElseGet(() -> hosted.login(user, password, audience));
    }

    private static String describe(Candidate peer) {
        return peer.getSubject() + " (" + peer.getSerial() + ")"
                + (peer.hasLeftAt() ? Text.left(Timestamps.toInstant(peer.getLeftAt()), peer.getLeftReason()) : "");
    }

    private static Exit deliver(HostedSession.Key shared, String direction, OutputFile file, Output output) {
        file.writeSecret(shared.key().reveal());
        LabelledLines lines = new LabelledLines().add("envelope", shared.id());
        shared.peers().forEach(peer -> lines.add(direction, describe(peer)));
        lines.addIf(!shared.context().isEmpty(), "context", shared.context());
        lines.add("key", file + (shared.forwardSecret() ? "" : ", not forward secret"));
        Object peers = direction.equals("to") ? shared.peers() : shared.peers().getFirst();
        return output.result(
                Fields.of("id", shared.id())
                        .and(direction, peers)
                        .and("context", shared.context())
                        .and("forwardSecret", shared.forwardSecret())
                        .and("prekeyKind", shared.prekeyKind()),
                lines);
    }
}
