package io.pqtrust.cli.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.api.access.v1.CreateTokenRequest;
import io.pqtrust.api.access.v1.OperatorToken;
import io.pqtrust.api.access.v1.Role;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.EnumOptions;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.cli.command.OutputOption;
import io.pqtrust.cli.command.ServiceOption;
import io.pqtrust.cli.command.Table;
import io.pqtrust.cli.command.Text;
import io.pqtrust.cli.command.TimeOptions;
import io.pqtrust.client.access.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "token",
        description = "Make, list and revoke operators' tokens.",
        subcommands = {TokenCommands.Create.class, TokenCommands.ListAll.class, TokenCommands.Revoke.class},
        footer = "pqtrust token create reviewer --role auditor -o reviewer.token")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class TokenCommands {
    @Command(
            name = "create",
            description = "Make a token, and print it this once.",
            footer = "pqtrust token create desk-7 --role registrar --permitted-name 'O=Bank A,CN=*' -o desk-7.token")
    static final class Create implements Action {
        @Parameters(paramLabel = "NAME", description = "Who holds it, as the audit log will say.")
        private String name;

        @Option(names = "--role", required = true, paramLabel = "ROLE", description = "admin, registrar or auditor.")
        private String role;

        @Option(names = "--issuer", split = ",", paramLabel = "ISSUER", description = "Confine it to these issuers.")
        private List<String> issuers = List.of();

        @Option(
                names = "--permitted-name",
                paramLabel = "PATTERN",
                description = "Confine it to names such as 'O=Bank A,CN=*'. May be repeated.")
        private List<String> names = List.of();

        @Option(
                names = "--profile",
                split = ",",
                paramLabel = "PROFILE",
                description =
                        "Confine it to these profiles, or '*' for any. A registrar's default is the built-in ones for users and TLS.")
        private List<String> profiles = List.of();

        @Option(
                names = "--lifetime",
                paramLabel = "DURATION",
                converter = TimeOptions.AsText.class,
                description = "Such as 15m, 8h or 90d (default 30d).")
        private String lifetime = "";

        @Mixin
        private final OutputOption out =
                OutputOption.optional("Gets the token, with mode 0600, in place of the output.");

        @Mixin
        private ServiceOption which = new ServiceOption();

        @Override
        public Exit run(Context context) {
            CreateTokenRequest request = CreateTokenRequest.newBuilder()
                    .setName(name)
                    .setRole(Role.valueOf(EnumOptions.parse(Role.getDescriptor(), "role", role)))
                    .addAllIssuers(issuers)
                    .addAllNames(names)
                    .addAllProfiles(profiles)
                    .setLifetime(lifetime)
                    .build();
            Optional<OutputFile> file = out.checkIfGiven(context);
            OperatorToken token = context.client().tokens(which.service).create(request);
            context.note("The token %s (%s, for %s) works at %s until %s."
                    .formatted(
                            name,
                            Text.of(token.getRole()),
                            scope(token),
                            which.service,
                            Text.of(token.getExpiresAt())));
            if (file.isEmpty()) {
                return context.result(token, token.getToken());
            }
            file.get().writeSecret((token.getToken() + "\n").getBytes(UTF_8));
            return context.result(token.toBuilder().clearToken().build());
        }
    }

    @Command(name = "list", description = "List the tokens, oldest first.", footer = "pqtrust token list --service kex")
    static final class ListAll implements Action {
        @Mixin
        private ServiceOption which = new ServiceOption();

        @Override
        public Exit run(Context context) {
            List<OperatorToken> tokens = new ArrayList<>();
            context.client().tokens(which.service).list().forEach(tokens::add);
            var table = new Table<>(tokens)
                    .column("NAME", OperatorToken::getName)
                    .column("ROLE", OperatorToken::getRole)
                    .column("STATUS", OperatorToken::getStatus)
                    .column("EXPIRES", token -> token.hasExpiresAt() ? token.getExpiresAt() : "never")
                    .column("MADE BY", OperatorToken::getCreatedBy)
                    .column("FOR", TokenCommands::scope);
            return context.result(Fields.of("tokens", tokens), table);
        }
    }

    @Command(
            name = "revoke",
            description = "End a token at once, with its open codes and the tokens that came from it.",
            footer = "pqtrust token revoke desk-7")
    static final class Revoke implements Action {
        @Parameters(paramLabel = "NAME", description = "The token's name, not its secret.")
        private String name;

        @Option(names = "--keep-issued", description = "Leave its codes and the tokens that it made working.")
        private boolean keepIssued;

        @Mixin
        private ServiceOption which = new ServiceOption();

        @Override
        public Exit run(Context context) {
            Tokens tokens = context.client().tokens(which.service);
            OperatorToken token = keepIssued ? tokens.revokeKeepingIssued(name) : tokens.revoke(name);
            List<String> lines = new ArrayList<>();
            lines.add("The token " + token.getName() + " was revoked at " + Text.of(token.getRevokedAt()) + ".");
            if (token.getRevokedTokensCount() > 0) {
                lines.add("Tokens revoked with it: " + String.join(", ", token.getRevokedTokensList()) + ".");
            }
            if (token.getCancelledCodes() > 0) {
                lines.add("Open codes cancelled: " + token.getCancelledCodes() + ".");
            }
            return context.result(token, lines);
        }
    }

    private static String scope(OperatorToken token) {
        return (token.getIssuersCount() == 0 ? "any issuer" : String.join(", ", token.getIssuersList())) + " and "
                + (token.getNamesCount() == 0 ? "any name" : String.join("; ", token.getNamesList()))
                + (token.getProfilesCount() == 0 ? "" : ", under " + String.join(", ", token.getProfilesList()));
    }
}
