package io.pqtrust.cli;

import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.client.Enrolled;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.NotAnchoredException;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.UnreachableException;
import io.pqtrust.client.Wallet;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.pki.x509.Name;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "enroll", description = "Make a user's keys, have them certified, and wait until they are anchored.")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class EnrollCommand implements Action {
    @Parameters(paramLabel = "NAME", description = "The new wallet's name.")
    String name;

    @Option(
            names = "--subject",
            required = true,
            paramLabel = "DN",
            description = "Required. Such as 'CN=Alice,O=Bank A'.")
    Name subject;

    @Option(
            names = "--sig",
            paramLabel = "ALG",
            defaultValue = "ML-DSA-65",
            description = "The identity key's algorithm (default ${DEFAULT-VALUE}).")
    Algorithm signature;

    @Option(
            names = "--kem",
            paramLabel = "ALG",
            defaultValue = "ML-KEM-768",
            description = "The KEM key's algorithm (default ${DEFAULT-VALUE}).")
    Algorithm kem;

    @Option(names = "--profile", paramLabel = "P", description = "The identity certificate's profile.")
    String profile = "";

    @Option(names = "--issuer", paramLabel = "I", description = "The issuer that signs it.")
    String issuer = "";

    @Override
    public Exit run(Context context) {
        Enrolled enrolled = enroll(context, options());
        Wallet wallet = enrolled.wallet();
        if (!wallet.isEncrypted()) {
            context.output()
                    .warn(wallet.path() + " is not encrypted, so whoever can read it can act as " + name
                            + "; set PQTRUST_WALLET_PASSWORD before enrolling to encrypt a wallet");
        }
        context.output()
                .result(
                        Fields.of("identity", fields(enrolled.identity()))
                                .and("kem", fields(enrolled.kem()))
                                .and("userId", enrolled.identity().getUserId())
                                .and("wallet", wallet.path())
                                .and("encrypted", wallet.isEncrypted()),
                        "Enrolled " + enrolled.identity().getSubject(),
                        Text.labelled("identity", line(enrolled.identity())),
                        Text.labelled("kem", line(enrolled.kem())),
                        Text.labelled("wallet", wallet.path()));
        return Exit.SUCCESS;
    }

    private EnrollmentOptions options() {
        try {
            return EnrollmentOptions.of(subject)
                    .withSignature(signature)
                    .withKem(kem)
                    .withProfile(profile)
                    .withIssuer(issuer);
        } catch (RefusedException e) {
            throw new Failure(Exit.USAGE, e.code(), e.getMessage(), e);
        }
    }

    private Enrolled enroll(Context context, EnrollmentOptions options) {
        boolean existed = context.wallets().contains(name);
        try {
            return context.client().enroll(name, options);
        } catch (UnreachableException | NotAnchoredException e) {
            throw context.wallets().contains(name)
                    ? Failure.of(e).noting("the keys are kept, so the same command will take up from here")
                    : e;
        } catch (RefusedException e) {
            throw !existed && context.wallets().contains(name)
                    ? Failure.of(e).noting("the keys are kept in the unfinished wallet " + name)
                    : e;
        }
    }

    private static Fields fields(Certificate certificate) {
        return Fields.of("serial", certificate.getSerial())
                .and("algorithm", certificate.getAlgorithm())
                .and("anchor", certificate.getAnchor());
    }

    private static String line(Certificate certificate) {
        return "%s  %s, anchored in block %d"
                .formatted(
                        certificate.getSerial(),
                        certificate.getAlgorithm(),
                        certificate.getAnchor().getBlock());
    }
}
