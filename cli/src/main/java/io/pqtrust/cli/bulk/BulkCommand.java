package io.pqtrust.cli.bulk;

import io.pqtrust.api.FieldText;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateStatus;
import io.pqtrust.api.ca.v1.CheckEnrollmentResponse;
import io.pqtrust.api.ca.v1.CreateCodeRequest;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.api.ca.v1.ListCertificatesRequest;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.cli.command.NoPasswordOption;
import io.pqtrust.cli.command.OutputOption;
import io.pqtrust.cli.command.Progress;
import io.pqtrust.cli.command.Table;
import io.pqtrust.cli.command.TimeOptions;
import io.pqtrust.client.Enrolled;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.PqTrustBuilder;
import io.pqtrust.client.Wallet;
import io.pqtrust.client.WalletException;
import io.pqtrust.client.WalletPasswords;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.pki.x509.Name;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "bulk",
        description = {
            "Enrol everyone in a CSV file, or with --codes make a code for each. A row that fails holds up no other, and running it again finishes what is left. The row of someone who is revoked or held fails.",
            "Columns: subject, or name/CN or first name and last name, with any of O, OU, C, ST, L and email; wallet, profile, issuer, sig, kem."
        },
        footer = {
            "pqtrust bulk people.csv --codes -o codes.csv",
            "pqtrust bulk hr.csv --column O=Employer --where Status=Active --dry-run"
        })
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class BulkCommand implements Action {
    /** Each waits for the ledger, and each new wallet's password hash takes 64 MB. */
    private static final int AT_A_TIME = 4;

    /** The outcome of a row that a real run would enrol. */
    private static final String PASSED = "read";

    @Parameters(paramLabel = "FILE", description = "The CSV file.")
    private Path file;

    @Option(names = "--codes", description = "Make one-time codes, so that users make their own keys.")
    private boolean codes;

    @Option(
            names = "--lifetime",
            paramLabel = "DURATION",
            converter = TimeOptions.AsText.class,
            description = "Of the codes, such as 48h (default 7d).")
    private String lifetime = "";

    @Option(names = "--profile", paramLabel = "PROFILE", description = "For rows that name none.")
    private String profile = "";

    @Option(names = "--issuer", paramLabel = "ISSUER", description = "For rows that name none.")
    private String issuer = "";

    @Option(
            names = "--column",
            paramLabel = "FIELD=HEADING",
            description =
                    "Take a field from the column with this heading, as in O=Employer, or with none leave it out. May be repeated.")
    private List<String> columns = List.of();

    @Option(
            names = "--where",
            paramLabel = "HEADING=VALUE",
            description =
                    "Only the rows with this value, as in Status=Active, or with != those without. May be repeated.")
    private List<String> conditions = List.of();

    @Option(names = "--dry-run", description = "Have the CA make every check of a real run, and store nothing.")
    private boolean dryRun;

    @Mixin
    private final OutputOption out =
            OutputOption.optional("Gets each row's outcome, and any codes, as CSV with mode 0600.");

    @Mixin
    private final NoPasswordOption noPassword = new NoPasswordOption();

    /** Most are the same for every row, and are shown once. */
    private final Set<String> warnings = new ConcurrentSkipListSet<>();

    @Override
    public Exit run(Context context) {
        noPassword.apply(context);
        Roster roster = Roster.parse(InputFile.text(file), ColumnMapping.parse(columns), RowFilter.parse(conditions));
        if (roster.rows().isEmpty()) {
            throw Failure.usage(
                    roster.filteredOut() == 0
                            ? file + " has headings, but no rows"
                            : "--where selects none of the rows of " + file);
        }
        if (roster.filteredOut() > 0) {
            context.note("--where leaves out " + roster.filteredOut() + " of "
                    + (roster.filteredOut() + roster.rows().size()) + " rows");
        }
        roster.unmatched()
                .forEach(condition -> context.warn("no row has \"%s\" under %s; check the spelling in --where"
                        .formatted(condition.value(), condition.heading())));
        if (!roster.ignoredColumns().isEmpty()) {
            context.warn("these columns are not used: " + String.join(", ", roster.ignoredColumns()));
        }
        if (out.isGiven() && InputFile.isSame(file, out.path())) {
            throw Failure.usage("the report would replace " + file + "; choose another --out");
        }
        Optional<BulkReport> report = out.isGiven()
                ? Optional.of(BulkReport.check(out.path(), givenCodes(roster), context))
                : Optional.empty();
        List<BulkOutcome> outcomes = enrol(roster, context);
        warnings.forEach(context::warn);
        report.ifPresent(csv -> csv.write(outcomes));
        long failed = outcomes.stream().filter(BulkOutcome::failed).count();
        List<BulkOutcome> shown = outcomes.stream()
                .map(outcome -> report.isPresent() ? outcome.withoutCode() : outcome)
                .toList();
        var table = new Table<>(shown)
                .column("ROW", BulkOutcome::row)
                .column("OUTCOME", BulkOutcome::outcome)
                .column("SUBJECT", BulkOutcome::subject)
                .column("DETAIL", BulkOutcome::detail);
        context.result(Fields.of("rows", shown, BulkOutcome::fields).and("failed", failed), table);
        context.note((outcomes.size() - failed) + " of " + outcomes.size() + " rows "
                + (dryRun ? "pass every check; nothing was stored" : "are done"));
        return failed == 0 ? Exit.SUCCESS : Exit.REFUSED;
    }

    private Set<String> givenCodes(Roster roster) {
        Set<String> subjects = new HashSet<>();
        if (codes && !dryRun) {
            for (Roster.Row row : roster.rows()) {
                try {
                    subjects.add(row.subject().toString());
                } catch (Failure | ProblemException reportedWithItsRow) {
                    // Such a row gets no code.
                }
            }
        }
        return subjects;
    }

    private List<BulkOutcome> enrol(Roster roster, Context context) {
        PqTrustBuilder settings = context.settings();
        if (!codes && !dryRun) {
            // Asked for once, and before any row. With none, the dev stack's or --no-password applies.
            context.passwords().toCreate("of each row").map(WalletPasswords::of).ifPresent(settings::walletPasswords);
            if (noPassword.given) {
                context.warn("the wallets are not encrypted, so whoever can read one can act as its user");
            }
        }
        try (PqTrust client = settings.build()) {
            // A wrong address or token is one failure, not one for each row.
            client.profiles().get(profile.isEmpty() ? "identity" : profile);
            return each(roster, context, client);
        }
    }

    private List<BulkOutcome> each(Roster roster, Context context, PqTrust client) {
        Map<Object, Long> claimed = new HashMap<>();
        try (Progress progress = Progress.of(
                        context.output(),
                        dryRun ? "Checking" : "Enrolling",
                        roster.rows().size());
                ExecutorService workers = Executors.newFixedThreadPool(AT_A_TIME)) {
            List<CompletableFuture<BulkOutcome>> running = new ArrayList<>();
            for (Roster.Row row : roster.rows()) {
                CompletableFuture<BulkOutcome> outcome;
                try {
                    Name subject = claim(row, claimed);
                    outcome = CompletableFuture.supplyAsync(
                                    () -> codes ? code(client, row, subject) : wallet(client, row, subject), workers)
                            .exceptionally(failure -> BulkOutcome.failure(row, subject.toString(), failure.getCause()));
                } catch (Failure | ProblemException e) {
                    outcome = CompletableFuture.completedFuture(BulkOutcome.failure(row, "", e));
                }
                running.add(outcome.whenComplete((_, _) -> progress.advance(1)));
            }
            return running.stream().map(CompletableFuture::join).toList();
        }
    }

    /** The earlier of two rows with one subject or one wallet wins, whichever would have run first. */
    private Name claim(Roster.Row row, Map<Object, Long> claimed) {
        Name subject = row.subject();
        Long earlier = claimed.putIfAbsent(Set.copyOf(subject.searchTerms()), row.number());
        if (earlier != null) {
            throw Failure.usage("row " + earlier + " has the same subject, " + subject);
        }
        earlier = codes ? null : claimed.putIfAbsent(row.wallet(), row.number());
        if (earlier != null) {
            throw Failure.usage(
                    "row " + earlier + " has the same wallet, " + row.wallet() + "; add a column named wallet");
        }
        return subject;
    }

    private BulkOutcome code(PqTrust client, Roster.Row row, Name subject) {
        var request = CreateCodeRequest.newBuilder()
                .setSubject(subject.toString())
                .setProfile(cell(row, Roster.Column.PROFILE, profile))
                .setIssuer(cell(row, Roster.Column.ISSUER, issuer))
                .setLifetime(lifetime)
                .setReuse(true)
                .build();
        if (dryRun) {
            CheckEnrollmentResponse checked = client.codes().check(request);
            warnings.addAll(checked.getWarningsList());
            return BulkOutcome.ofCode(row, checked.hasSerial() ? "existing" : PASSED, subject, checked.getSerial(), "");
        }
        EnrollmentCode code = client.codes().create(request);
        return BulkOutcome.ofCode(
                row, code.hasSerial() ? "existing" : "code", subject, code.getSerial(), code.getCode());
    }

    private BulkOutcome wallet(PqTrust client, Roster.Row row, Name subject) {
        EnrollmentOptions options = EnrollmentOptions.of(subject)
                .withSignature(Catalogue.named(cell(row, Roster.Column.SIG, Catalogue.ML_DSA_65.name())))
                .withKem(Catalogue.named(cell(row, Roster.Column.KEM, Catalogue.ML_KEM_768.name())))
                .withProfile(cell(row, Roster.Column.PROFILE, profile))
                .withIssuer(cell(row, Roster.Column.ISSUER, issuer));
        requireNotRevoked(client, subject);
        String outcome = "enrolled";
        Wallet wallet;
        try {
            if (dryRun) {
                warnings.addAll(client.checkEnrollment(row.wallet(), options));
                return new BulkOutcome(row.number(), PASSED, subject.toString(), row.wallet(), "", "", "");
            }
            Enrolled enrolled = client.enroll(row.wallet(), options);
            warnings.addAll(enrolled.identity().getWarningsList());
            wallet = enrolled.wallet();
        } catch (WalletException e) {
            if (e.reason() != WalletException.Reason.EXISTS) {
                throw e;
            }
            wallet = client.wallets().read(row.wallet());
            outcome = "existing";
            var held = client.certificates().get(wallet.identity().serial());
            if (!isHeldBy(held, subject)) {
                throw Failure.usage("the " + wallet + " is another user's; add a column named wallet");
            }
            if (held.getStatus() != CertificateStatus.CERTIFICATE_STATUS_ACTIVE) {
                throw Failure.usage("the certificate in the " + wallet + " is " + FieldText.of(held.getStatus())
                        + "; to enrol again, move " + wallet.path() + " away");
            }
        }
        String serial = wallet.identity().serial().toString();
        return new BulkOutcome(row.number(), outcome, subject.toString(), wallet.name(), serial, "", "");
    }

    /** An old list must not bring back someone who has left. If only their CA was at fault, they may enrol again. */
    private static void requireNotRevoked(PqTrust client, Name subject) {
        var filter = ListCertificatesRequest.newBuilder()
                .setSubject(subject.toString())
                .build();
        List<Certificate> all = StreamSupport.stream(
                        client.certificates().search(filter).spliterator(), false)
                .filter(found -> !found.getProfile().equals("kem") && isHeldBy(found, subject))
                .toList();
        // A device that was removed says nothing of a user who has another.
        Set<String> present = all.stream()
                .filter(found -> found.hasUserId()
                        && (found.getStatus() == CertificateStatus.CERTIFICATE_STATUS_ACTIVE
                                || found.getStatus() == CertificateStatus.CERTIFICATE_STATUS_HELD))
                .map(Certificate::getUserId)
                .collect(Collectors.toSet());
        List<Certificate> own = all.stream()
                .filter(found -> found.getStatus() != CertificateStatus.CERTIFICATE_STATUS_REVOKED
                        || !present.contains(found.getUserId()))
                .toList();
        // The newest certificate, and the newest identity, which a later TLS certificate must not hide.
        Stream.concat(
                        own.stream().limit(1),
                        own.stream().filter(Certificate::hasUserId).limit(1))
                .filter(newest -> newest.getRevocation().getSerial().equals(newest.getSerial())
                        && newest.getRevocation().getReason() != RevocationReason.REVOCATION_REASON_CA_COMPROMISE)
                .findFirst()
                .ifPresent(newest -> {
                    throw Failure.usage("certificate %s of %s is %s (%s); to enrol them again, use `pqtrust enroll`"
                            .formatted(
                                    newest.getSerial(),
                                    subject,
                                    FieldText.of(newest.getStatus()),
                                    FieldText.of(newest.getRevocation().getReason())));
                });
    }

    private static boolean isHeldBy(Certificate certificate, Name subject) {
        return Name.parse(certificate.hasHolder() ? certificate.getHolder() : certificate.getSubject())
                .matches(subject);
    }

    private static String cell(Roster.Row row, Roster.Column column, String otherwise) {
        return row.get(column).isEmpty() ? otherwise : row.get(column).toLowerCase(Locale.ROOT);
    }
}
