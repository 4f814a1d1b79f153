package io.pqtrust.cli.enroll;

import io.pqtrust.api.FieldText;
import io.pqtrust.api.ca.v1.CreateCodeRequest;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.cli.cert.CertificateOptions;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.Text;
import io.pqtrust.cli.command.TimeOptions;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "code",
        description = "Hand out one-time enrolment codes.",
        subcommands = {CodeCommands.Create.class, CodeCommands.ListAll.class, CodeCommands.Cancel.class},
        footer = "pqtrust code create --subject 'O=Bank A,CN=Alice'")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class CodeCommands {
    @Command(
            name = "create",
            description = "Make a code. Whoever has it can be certified as its subject, once.",
            footer = {
                "pqtrust code create --subject 'O=Bank A,CN=Alice' --lifetime 48h",
                "pqtrust code create --continues 3fa1c07e5b9d2a64"
            })
    static final class Create implements Action {
        @Mixin
        CertificateOptions terms = new CertificateOptions();

        @Option(
                names = "--lifetime",
                paramLabel = "DURATION",
                converter = TimeOptions.AsText.class,
                description = "Such as 48h (default 7d).")
        String lifetime = "";

        @Option(
                names = "--continues",
                paramLabel = "SERIAL",
                description =
                        "Give new keys the user id of this revoked or expired identity. Its names, profile and issuer are the defaults.")
        @Nullable
        Serial continues;

        @Override
        public Exit run(Context context) {
            if (terms.subject.isBlank() && terms.altNames.isEmpty() && continues == null) {
                throw Failure.usage("give --subject, such as 'CN=Alice,O=Bank A'");
            }
            EnrollmentCode code = context.client()
                    .codes()
                    .create(CreateCodeRequest.newBuilder()
                            .setSubject(terms.subject)
                            .addAllAltNames(terms.altNames)
                            .setProfile(terms.issuance.profile)
                            .setIssuer(terms.issuance.issuer)
                            .setLifetime(lifetime)
                            .setContinues(continues == null ? "" : continues.toString())
                            .build());
            context.output()
                    .note("Code " + code.getId() + ", for " + code.getSubject()
                            + (code.hasUserId() ? ", continuing user " + code.getUserId() : "") + ", works once until "
                            + Text.of(code.getExpiresAt()) + ": pqtrust enroll --code CODE");
            context.output().result(code, code.getCode());
            return Exit.SUCCESS;
        }
    }

    @Command(
            name = "list",
            description = "List the codes, newest first, without their secrets.",
            footer = "pqtrust code list")
    static final class ListAll implements Action {
        @Override
        public Exit run(Context context) {
            List<EnrollmentCode> codes = StreamSupport.stream(
                            context.client().codes().list().spliterator(), false)
                    .toList();
            context.output()
                    .result(
                            Fields.of("codes", codes),
                            Text.table(
                                    List.of("ID", "STATE", "EXPIRES", "BY", "PROFILE", "SUBJECT"),
                                    codes.stream()
                                            .map(code -> List.of(
                                                    code.getId(),
                                                    FieldText.of(code.getState()),
                                                    Text.of(code.getExpiresAt()),
                                                    code.getCreatedBy(),
                                                    code.getProfile(),
                                                    code.getSubject()))
                                            .toList()));
            return Exit.SUCCESS;
        }
    }

    @Command(
            name = "cancel",
            description = "Void a code that is not spent.",
            footer = "pqtrust code cancel 2f6b9c0e41d7a853")
    static final class Cancel implements Action {
        @Parameters(paramLabel = "ID", description = "As `code list` shows it.")
        String id;

        @Override
        public Exit run(Context context) {
            EnrollmentCode code = context.client().codes().cancel(id);
            context.output().result(code, "Cancelled the code for " + code.getSubject());
            return Exit.SUCCESS;
        }
    }
}
