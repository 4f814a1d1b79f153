package io.pqtrust.cli.enroll;

import static java.util.Objects.requireNonNull;

import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.cli.cert.IssuanceOptions;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.NoPasswordOption;
import io.pqtrust.client.Enrolled;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.NotAnchoredException;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.SettingsException;
import io.pqtrust.client.UnreachableException;
import io.pqtrust.client.wallet.Wallets;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.pki.x509.Name;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "enroll",
        description = "Make a user's keys, have them certified, and wait until they are anchored.",
        footer = {
            "pqtrust enroll alice --subject 'O=Bank A,CN=Alice'",
            "pqtrust enroll bob --subject 'O=Bank A,CN=Bob' --sig ML-DSA-87 --kem X-Wing"
        })
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
public final class EnrollCommand implements Action {
    @Parameters(
            paramLabel = "NAME",
            arity = "0..1",
            description = "The new wallet's name. With a code, its CN by default.")
    private @Nullable String name;

    @Option(
            names = "--subject",
            paramLabel = "DN",
            description = "Such as 'CN=Alice,O=Bank A'. Needs a registrar's token.")
    private @Nullable Name subject;

    @Option(
            names = "--code",
            paramLabel = "CODE",
            description =
                    "A registrar's one-time code or another device's invitation, in place of a subject and a token.")
    private @Nullable String code;

    @Option(
            names = "--custody",
            description =
                    "Have the CA make the keys, and keep them under PQTRUST_KEY_PASSWORD or a typed one. The CA then sees both.")
    private boolean custody;

    @Option(
            names = "--sig",
            paramLabel = "ALG",
            description = "The identity key's algorithm (default ML-DSA-65, or the inviting device's).")
    private @Nullable Algorithm signature;

    @Option(
            names = "--kem",
            paramLabel = "ALG",
            description = "The KEM key's algorithm (default ML-KEM-768, or the inviting device's).")
    private @Nullable Algorithm kem;

    @Mixin
    private final IssuanceOptions issuance = new IssuanceOptions();

    @Mixin
    private final NoPasswordOption noPassword = new NoPasswordOption();

    @Override
    public Exit run(Context context) {
        noPassword.apply(context);
        EnrollmentOptions options = options();
        PqTrust client = code == null ? context.client() : context.clientFor(code);
        String wallet = name != null ? name : walletFor(client.codes().lookUp(requireNonNull(code)));
        Enrolled enrolled = custody
                ? client.custody().enroll(wallet, options, context.passwords().toKeepKeys())
                : enroll(context, wallet, options);
        return EnrolledText.show("Enrolled", enrolled, context.output());
    }

    private EnrollmentOptions options() {
        if ((subject == null) == (code == null)) {
            throw Failure.usage("give either --subject or --code");
        }
        if (name == null && code == null) {
            throw Failure.usage("give the new wallet's NAME");
        }
        try {
            EnrollmentOptions options =
                    subject != null ? EnrollmentOptions.of(subject) : EnrollmentOptions.ofCode(requireNonNull(code));
            options = signature == null ? options : options.withSignature(signature);
            options = kem == null ? options : options.withKem(kem);
            return options.withProfile(issuance.profile).withIssuer(issuance.issuer);
        } catch (RefusedException e) {
            throw new Failure(Exit.USAGE, e.code(), e.getMessage(), e);
        }
    }

    private static String walletFor(EnrollmentCode code) {
        return Name.decode(code.getSubjectDer().toByteArray())
                .commonName()
                .map(Wallets::nameFor)
                .orElseThrow(() -> Failure.usage("the code's subject has no CN, so give the new wallet's NAME"));
    }

    private static Enrolled enroll(Context context, String name, EnrollmentOptions options) {
        boolean existed = context.wallets().contains(name);
        try {
            return context.client().enroll(name, options);
        } catch (UnreachableException | NotAnchoredException | SettingsException e) {
            throw context.wallets().contains(name)
                    ? Failure.of(e).noting("the keys are kept, so the same command will take up from here")
                    : e;
        } catch (RefusedException e) {
            throw !existed && context.wallets().contains(name)
                    ? Failure.of(e).noting("the keys are kept in the unfinished wallet " + name)
                    : e;
        }
    }
}
