package io.pqtrust.cli.enroll;

import io.pqtrust.api.ca.v1.CreateCodeRequest;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.cli.cert.CertificateOptions;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.Table;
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
        private CertificateOptions options = new CertificateOptions();

        @Option(
                names = "--lifetime",
                paramLabel = "DURATION",
                converter = TimeOptions.AsText.class,
                description = "Such as 48h (default 7d).")
        private String lifetime = "";

        @Option(
                names = "--continues",
                paramLabel = "SERIAL",
                description =
                        "Give new keys the user id of this revoked or expired identity. Its names, profile and issuer are the defaults.")
        private @Nullable Serial continues;

        @Override
        public Exit run(Context context) {
            if (options.subject.isBlank() && options.altNames.isEmpty() && continues == null) {
                throw Failure.usage("give --subject, such as 'CN=Alice,O=Bank A'");
            }
            var request = CreateCodeRequest.newBuilder()
                    .setSubject(options.subject)
                    .addAllAltNames(options.altNames)
                    .setProfile(options.issuance.profile)
                    .setIssuer(options.issuance.issuer)
                    .setLifetime(lifetime)
                    .setContinues(continues == null ? "" : continues.toString())
                    .build();
            EnrollmentCode code = context.client().codes().create(request);
            context.note("Code " + code.getId() + ", for " + code.getSubject()
                    + (code.hasUserId() ? ", continuing user " + code.getUserId() : "") + ", works once until "
                    + Text.of(code.getExpiresAt()) + ": pqtrust enroll --code CODE");
            return context.result(code, code.getCode());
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
            var table = new Table<>(codes)
                    .column("ID", EnrollmentCode::getId)
                    .column("STATE", EnrollmentCode::getState)
                    .column("EXPIRES", EnrollmentCode::getExpiresAt)
                    .column("BY", EnrollmentCode::getCreatedBy)
                    .column("PROFILE", EnrollmentCode::getProfile)
                    .column("SUBJECT", EnrollmentCode::getSubject);
            return context.result(Fields.of("codes", codes), table);
        }
    }

    @Command(
            name = "cancel",
            description = "Void a code that is not spent.",
            footer = "pqtrust code cancel 2f6b9c0e41d7a853")
    static final class Cancel implements Action {
        @Parameters(paramLabel = "ID", description = "As `code list` shows it.")
        private String id;

        @Override
        public Exit run(Context context) {
            EnrollmentCode code = context.client().codes().cancel(id);
            return context.result(code, "Cancelled the code for " + code.getSubject());
        }
    }
}
