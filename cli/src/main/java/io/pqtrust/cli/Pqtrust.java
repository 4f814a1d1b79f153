package io.pqtrust.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.GlobalOptions;
import io.pqtrust.cli.command.Output;
import io.pqtrust.cli.command.Prompt;
import io.pqtrust.cli.command.TerminalPrompt;
import io.pqtrust.cli.command.TimeOptions;
import io.pqtrust.client.RefusedException;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.pki.attest.AttestationId;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.vault.VaultId;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses the arguments, runs one command, and turns whatever went wrong into a message and an exit status. */
@Command(
        name = "pqtrust",
        scope = ScopeType.INHERIT,
        description = "A post-quantum certificate authority, with user authentication and key exchange.",
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 100,
        footer = {
            "pqtrust demo",
            "pqtrust enroll alice --subject 'O=Bank A,CN=Alice'",
            "pqtrust cert list --expires-within 30d --json"
        })
public final class Pqtrust {
    @Mixin
    private final GlobalOptions options = new GlobalOptions();

    private Pqtrust() {}

    public static void main(String[] arguments) {
        System.exit(runWithLab(null, arguments));
    }

    /** Runs one command in this JVM, with no terminal to ask for a password at. Returns the exit status. */
    public static int run(List<String> arguments, Map<String, String> environment, PrintWriter out, PrintWriter err) {
        return run(arguments, environment, _ -> Optional.empty(), out, err);
    }

    /** As {@link #runWithLab(Object, String[])}, with no terminal. */
    public static int runWithLab(
            Object lab, List<String> arguments, Map<String, String> environment, PrintWriter out, PrintWriter err) {
        return run(arguments, environment, new TerminalPrompt(), out, err, lab);
    }

    /** The same command on the terminal, where {@code lab}, if there is one, is the lab's group of commands. */
    public static int runWithLab(@Nullable Object lab, String[] arguments) {
        return run(
                List.of(arguments),
                System.getenv(),
                new TerminalPrompt(),
                new PrintWriter(new FileOutputStream(FileDescriptor.out), true, UTF_8),
                new PrintWriter(new FileOutputStream(FileDescriptor.err), true, UTF_8),
                lab);
    }

    static int run(
            List<String> arguments, Map<String, String> environment, Prompt prompt, PrintWriter out, PrintWriter err) {
        return run(arguments, environment, prompt, out, err, null);
    }

    private static int run(
            List<String> arguments,
            Map<String, String> environment,
            Prompt prompt,
            PrintWriter out,
            PrintWriter err,
            @Nullable Object lab) {
        var root = new Pqtrust();
        CommandLine parser = parser(root, arguments, lab);
        // Before parsing, only a search for --json tells which form an error should take.
        var output = new Output(arguments.contains("--json"), out, err, prompt::showsProgress);
        try {
            ParseResult parsed = parser.parseArgs(arguments.toArray(String[]::new));
            output = new Output(root.options.json, out, err, prompt::showsProgress);
            if (parsed.asCommandLineList().getLast().getCommand() instanceof LabLauncher) {
                return LabLauncher.run(arguments);
            }
            try (var context = new Context(root.options, environment, prompt, output)) {
                return execute(parsed, context).status();
            }
        } catch (ParameterException e) {
            return output.fail(usage(e));
        } catch (RuntimeException e) {
            return output.fail(Failure.of(e));
        }
    }

    private static Exit execute(ParseResult parsed, Context context) {
        CommandLine command = parsed.asCommandLineList().getLast();
        Output output = context.output();
        if (context.options().help) {
            return output.document("help", HelpText.of(command));
        }
        if (context.options().version) {
            String version = String.valueOf(Pqtrust.class.getPackage().getImplementationVersion());
            return output.result(Fields.of("version", version), "pqtrust " + version);
        }
        if (command.getCommand() instanceof Action action) {
            try {
                Exit exit = action.run(context);
                output.requireDelivered();
                return exit;
            } catch (RuntimeException e) {
                throw context.withSettingsNote(Failure.of(e));
            }
        }
        throw new ParameterException(
                command,
                "name a command: " + String.join(", ", command.getSubcommands().keySet()));
    }

    private static CommandLine parser(Pqtrust root, List<String> arguments, @Nullable Object lab) {
        var parser = new CommandLine(root);
        for (Class<?> command : Commands.neededFor(arguments)) {
            parser.addSubcommand(command == LabLauncher.class && lab != null ? lab : command);
        }
        return parser.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Serial.class, converter(Serial::parse))
                .registerConverter(EnvelopeId.class, converter(EnvelopeId::parse))
                .registerConverter(VaultId.class, converter(VaultId::parse))
                .registerConverter(AttestationId.class, converter(AttestationId::parse))
                .registerConverter(Instant.class, TimeOptions::time)
                .registerConverter(Duration.class, TimeOptions::duration)
                .registerConverter(Name.class, converter(Name::parse))
                .registerConverter(Algorithm.class, converter(Catalogue::named));
    }

    private static <T> ITypeConverter<T> converter(Function<String, T> parse) {
        return text -> {
            try {
                return parse.apply(text);
            } catch (RefusedException e) {
                throw new TypeConversionException(e.getMessage());
            }
        };
    }

    private static Failure usage(ParameterException e) {
        String message = String.valueOf(e.getMessage()).replaceFirst("^Error: ", "");
        if (e instanceof UnmatchedArgumentException unmatched
                && !unmatched.getSuggestions().isEmpty()) {
            message += " (did you mean " + String.join(" or ", unmatched.getSuggestions()) + "?)";
        }
        return Failure.usage(
                message + "; see `" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help`");
    }
}
