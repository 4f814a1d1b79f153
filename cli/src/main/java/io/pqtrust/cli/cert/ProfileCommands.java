package io.pqtrust.cli.cert;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.api.FieldText;
import io.pqtrust.api.Json;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ca.v1.Anchoring;
import io.pqtrust.api.ca.v1.Profile;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.EnumOptions;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.cli.command.Output;
import io.pqtrust.cli.command.Table;
import io.pqtrust.cli.command.TimeOptions;
import io.pqtrust.client.RefusedException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "profile",
        description = "Say what each kind of certificate holds.",
        subcommands = {ProfileCommands.ListAll.class, ProfileCommands.Show.class, ProfileCommands.Change.class},
        footer = "pqtrust profile show tls-server")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class ProfileCommands {
    @Command(name = "list", description = "List the profiles.", footer = "pqtrust profile list")
    static final class ListAll implements Action {
        @Override
        public Exit run(Context context) {
            List<Profile> profiles = context.client().profiles().list();
            var table = new Table<>(profiles)
                    .column("NAME", Profile::getName)
                    .column("KIND", Profile::getKind)
                    .column("VALIDITY", Profile::getValidity)
                    .column("ANCHORING", Profile::getAnchoring)
                    .column(
                            "USAGES",
                            profile -> Stream.concat(
                                            profile.getKeyUsagesList().stream(),
                                            profile.getExtendedKeyUsagesList().stream())
                                    .collect(Collectors.joining(", ")));
            return context.result(Fields.of("profiles", profiles), table);
        }
    }

    @Command(
            name = "show",
            description = "Show a profile. With --json, in the form that `profile set --file` reads.",
            footer = "pqtrust profile show tls-server --json")
    static final class Show implements Action {
        @Parameters(paramLabel = "NAME", description = "The profile.")
        private String name;

        @Override
        public Exit run(Context context) {
            return show(context.client().profiles().get(name), context.output());
        }
    }

    @Command(
            name = "set",
            description = "Make or change a profile. What is not given stays, and '' empties a list.",
            footer = "pqtrust profile set web --from tls-server --validity 30d --permitted-name 'DNS:*.bank-a.example'")
    static final class Change implements Action {
        @Parameters(paramLabel = "NAME", description = "Lower-case letters, digits and dashes.")
        private String name;

        @Option(
                names = "--from",
                paramLabel = "PROFILE",
                description = "Start from this profile (default: NAME itself).")
        private @Nullable String from;

        @Option(names = "--file", paramLabel = "FILE", description = "Or start from this JSON.")
        private @Nullable Path file;

        @Option(
                names = "--validity",
                paramLabel = "DURATION",
                converter = TimeOptions.AsText.class,
                description = "Such as 90d or 12h.")
        private @Nullable String validity;

        @Option(
                names = "--key-usage",
                split = ",",
                paramLabel = "USAGE",
                description = "digitalSignature, nonRepudiation, and for RSA keys keyEncipherment.")
        private @Nullable List<String> usages;

        @Option(
                names = "--extended-key-usage",
                split = ",",
                paramLabel = "EKU",
                description = "Such as serverAuth or an OID.")
        private @Nullable List<String> purposes;

        @Option(names = "--policy", split = ",", paramLabel = "OID", description = "Assert this certificate policy.")
        private @Nullable List<String> policies;

        @Option(names = "--san-kind", split = ",", paramLabel = "KIND", description = "Of dns, ip, email, uri and upn.")
        private @Nullable List<String> altNameKinds;

        @Option(
                names = "--permitted-name",
                paramLabel = "PATTERN",
                description = "Permit only names such as 'O=Bank A,CN=*' or 'DNS:*.bank-a.example'. May be repeated.")
        private @Nullable List<String> names;

        @Option(
                names = "--allow",
                split = ",",
                paramLabel = "ALG",
                description = "Certify only keys of these algorithms.")
        private @Nullable List<String> algorithms;

        @Option(names = "--anchoring", paramLabel = "HOW", description = "full or digest.")
        private @Nullable String anchoring;

        @Option(
                names = "--forbid-renewal",
                arity = "0..1",
                fallbackValue = "true",
                paramLabel = "false",
                description = "Holders cannot renew by themselves.")
        private @Nullable Boolean forbidRenewal;

        @Override
        public Exit run(Context context) {
            Profile.Builder profile = start(context).setName(name);
            Optional.ofNullable(validity).ifPresent(profile::setValidity);
            Optional.ofNullable(forbidRenewal).ifPresent(profile::setForbidRenewal);
            Optional.ofNullable(anchoring)
                    .ifPresent(text -> profile.setAnchoring(
                            Anchoring.valueOf(EnumOptions.parse(Anchoring.getDescriptor(), "way to anchor", text))));
            given(usages).ifPresent(list -> profile.clearKeyUsages().addAllKeyUsages(list));
            given(purposes).ifPresent(list -> profile.clearExtendedKeyUsages().addAllExtendedKeyUsages(list));
            given(policies).ifPresent(list -> profile.clearPolicies().addAllPolicies(list));
            given(altNameKinds).ifPresent(list -> profile.clearAltNameKinds().addAllAltNameKinds(list));
            given(names).ifPresent(list -> profile.clearPermittedNames().addAllPermittedNames(list));
            given(algorithms).ifPresent(list -> profile.clearAlgorithms().addAllAlgorithms(list));
            return show(context.client().profiles().set(profile.build()), context.output());
        }

        private Profile.Builder start(Context context) {
            if (file != null && from != null) {
                throw Failure.usage("give either --from or --file");
            }
            if (file != null) {
                var read = Profile.newBuilder();
                Json.merge(InputFile.text(file).getBytes(UTF_8), read, Json.Unknown.REFUSE);
                return read;
            }
            try {
                return context.client().profiles().get(from == null ? name : from).toBuilder();
            } catch (RefusedException e) {
                throw from == null && e.is(ProblemCode.UNKNOWN_PROFILE)
                        ? Failure.of(e).noting("to make it, give --from or --file")
                        : e;
            }
        }

        private static Optional<List<String>> given(@Nullable List<String> values) {
            return Optional.ofNullable(values)
                    .map(list -> list.stream()
                            .map(String::strip)
                            .filter(value -> !value.isEmpty())
                            .toList());
        }
    }

    private static Exit show(Profile profile, Output output) {
        var fields = new Fields();
        profile.getAllFields()
                .forEach((field, value) ->
                        fields.and(field.getJsonName(), field.isRepeated() ? value : FieldText.of(field, value)));
        return output.result(profile, fields.lines());
    }
}
