package io.pqtrust.cli.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.api.FieldText;
import io.pqtrust.api.access.v1.CreateTokenRequest;
import io.pqtrust.api.access.v1.OperatorToken;
import io.pqtrust.api.access.v1.Role;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.EnumOptions;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.cli.command.ServiceOption;
import io.pqtrust.cli.command.Text;
import io.pqtrust.cli.command.TimeOptions;
import io.pqtrust.client.access.Tokens;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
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
        String name;

        @Option(names = "--role", required = true, paramLabel = "ROLE", description = "admin, registrar or auditor.")
        String role;

        @Option(names = "--issuer", split = ",", paramLabel = "ISSUER", description = "Confine it to these issuers.")
        List<String> issuers = List.of();

        @Option(
                names = "--permitted-name",
                paramLabel = "PATTERN",
                description = "Confine it to names such as 'O=Bank A,CN=*'. May be repeated.")
        List<String> names = List.of();

        @Option(
                names = "--profile",
                split = ",",
                paramLabel = "PROFILE",
                description =
                        "Confine it to these profiles, or '*' for any. A registrar's default is the built-in ones for users and TLS.")
        List<String> profiles = List.of();

        @Option(
                names = "--lifetime",
                paramLabel = "DURATION",
                converter = TimeOptions.AsText.class,
                description = "Such as 15m, 8h or 90d (default 30d).")
        String lifetime = "";

        @Option(
                names = {"-o", "--out"},
                paramLabel = "FILE",
                description = "Gets the token, with mode 0600, in place of the output.")
        @Nullable
        Path out;

        @Mixin
        ServiceOption which = new ServiceOption();

        @Override
        public Exit run(Context context) {
            CreateTokenRequest request = CreateTokenRequest.newBuilder()
                    .setName(name)
                    .setRole(role())
                    .addAllIssuers(issuers)
                    .addAllNames(names)
                    .addAllProfiles(profiles)
                    .setLifetime(lifetime)
                    .build();
            Optional<OutputFile> file = OutputFile.checkIfGiven(out, context);
            OperatorToken token = context.client().tokens(which.service).create(request);
            context.output()
                    .note("The token %s (%s, for %s) works at %s until %s."
                            .formatted(
                                    name,
                                    FieldText.of(token.getRole()),
                                    scope(token),
                                    which.service,
                                    Text.of(token.getExpiresAt())));
            if (file.isPresent()) {
                file.get().writeSecret((token.getToken() + "\n").getBytes(UTF_8));
                context.output().result(token.toBuilder().clearToken().build());
            } else {
                context.output().result(token, token.getToken());
            }
            return Exit.SUCCESS;
        }

        private Role role() {
            return Role.valueOf(EnumOptions.parse(Role.getDescriptor(), "role", role));
        }
    }

    @Command(name = "list", description = "List the tokens, oldest first.", footer = "pqtrust token list --service kex")
    static final class ListAll implements Action {
        @Mixin
        ServiceOption which = new ServiceOption();

        @Override
        public Exit run(Context context) {
            List<OperatorToken> tokens = new ArrayList<>();
            context.client().tokens(which.service).list().forEach(tokens::add);
            List<List<String>> rows = tokens.stream()
                    .map(token -> List.of(
                            token.getName(),
                            FieldText.of(token.getRole()),
                            FieldText.of(token.getStatus()),
                            token.hasExpiresAt() ? Text.of(token.getExpiresAt()) : "never",
                            token.getCreatedBy(),
                            scope(token)))
                    .toList();
            context.output()
                    .result(
                            Fields.of("tokens", tokens),
                            Text.table(List.of("NAME", "ROLE", "STATUS", "EXPIRES", "MADE BY", "FOR"), rows));
            return Exit.SUCCESS;
        }
    }

    @Command(
            name = "revoke",
            description = "End a token at once, with its open codes and the tokens that came from it.",
            footer = "pqtrust token revoke desk-7")
    static final class Revoke implements Action {
        @Parameters(paramLabel = "NAME", description = "The token's name, not its secret.")
        String name;

        @Option(names = "--keep-issued", description = "Leave its codes and the tokens that it made working.")
        boolean keepIssued;

        @Mixin
        ServiceOption which = new ServiceOption();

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
            context.output().result(token, lines);
            return Exit.SUCCESS;
        }
    }

    private static String scope(OperatorToken token) {
        return (token.getIssuersCount() == 0 ? "any issuer" : String.join(", ", token.getIssuersList())) + " and "
                + (token.getNamesCount() == 0 ? "any name" : String.join("; ", token.getNamesList()))
                + (token.getProfilesCount() == 0 ? "" : ", under " + String.join(", ", token.getProfilesList()));
    }
}
