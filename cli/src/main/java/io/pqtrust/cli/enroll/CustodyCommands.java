package io.pqtrust.cli.enroll;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.pqtrust.api.ca.v1.CreateCustodyRequest;
import io.pqtrust.api.ca.v1.Custody;
import io.pqtrust.cli.cert.CertificateOptions;
import io.pqtrust.cli.cert.CertificateText;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.NoPasswordOption;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.cli.command.OutputOption;
import io.pqtrust.client.Wallet;
import io.pqtrust.client.ca.KeyCustody;
import io.pqtrust.pki.x509.Serial;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Keys that the CA makes and keeps. Their password is PQTRUST_KEY_PASSWORD, else typed. */
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class CustodyCommands {
    private CustodyCommands() {}

    @Command(
            name = "create",
            description = {
                "Have the CA make, certify and keep a key, and write it encrypted, with its chain. The CA sees the key and its password.",
                "For a user's wallet, use `pqtrust enroll --custody`."
            },
            footer = "pqtrust key create --san DNS:www.bank-a.example --profile tls-server -o server.pem")
    static final class Create implements Action {
        @Mixin
        private CertificateOptions options = new CertificateOptions();

        @Option(names = "--sig", paramLabel = "ALG", description = "The key's algorithm (default ML-DSA-65).")
        private String signature = "";

        @Mixin
        private final OutputOption out = OutputOption.required("Gets the keys and chains as PEM.");

        @Override
        public Exit run(Context context) {
            OutputFile file = out.check(context);
            KeyCustody custody = context.client().custody();
            var request = CreateCustodyRequest.newBuilder()
                    .setPassword(new String(context.passwords().toKeepKeys()))
                    .setSubject(options.subject)
                    .addAllAltNames(options.altNames)
                    .setProfile(options.issuance.profile)
                    .setIssuer(options.issuance.issuer)
                    .setSignatureAlgorithm(signature)
                    .build();
            return write(file, context, custody.create(request));
        }
    }

    @Command(
            name = "recover",
            description = "Get keys back from the CA's custody. Their password is PQTRUST_KEY_PASSWORD, else typed.",
            footer = "pqtrust key recover 3fa1c07e5b9d2a64 --wallet carol")
    static final class Recover implements Action {
        @Parameters(paramLabel = "SERIAL", description = "Any of their certificates.")
        private Serial serial;

        @Option(names = "--wallet", paramLabel = "NAME", description = "The new wallet that gets them.")
        private @Nullable String name;

        @Mixin
        private final OutputOption out =
                OutputOption.optional("Or a file that gets them, encrypted, with their chains.");

        @Option(
                names = "--old-keys",
                description =
                        "Get them even if they are revoked, expired or replaced, to open what was sealed to them.")
        private boolean old;

        @Mixin
        private final NoPasswordOption noPassword = new NoPasswordOption();

        @Override
        public Exit run(Context context) {
            if ((name != null) == out.isGiven()) {
                throw Failure.usage("give either --wallet or --out");
            }
            if (name == null && noPassword.given) {
                throw Failure.usage("--no-password is for --wallet; --out keeps the keys under their password");
            }
            noPassword.apply(context);
            KeyCustody custody = context.client().custody();
            if (name == null) {
                OutputFile file = out.check(context);
                char[] password = context.passwords().toRecoverKeys();
                return write(
                        file,
                        context,
                        old ? custody.recoverOldKeys(serial, password) : custody.recover(serial, password));
            }
            char[] password = context.passwords().toRecoverKeys();
            Wallet wallet =
                    old ? custody.restoreOldKeys(name, serial, password) : custody.restore(name, serial, password);
            EnrolledText.warnIfPlain(wallet, context.output());
            String whose = wallet.identity().certificate().subject() + " into " + wallet.path();
            Fields result = Fields.of(
                            "identity", Fields.of("serial", wallet.identity().serial()))
                    .and("kem", Fields.of("serial", wallet.kem().serial()))
                    .and("wallet", wallet.path())
                    .and("encrypted", wallet.isEncrypted())
                    .and("oldKeys", old);
            return context.result(
                    result,
                    old
                            ? "Wrote the old keys of " + whose + ", to open what was sealed to them"
                            : "Recovered " + whose);
        }
    }

    @Command(
            name = "destroy",
            description = "Destroy the CA's copy of keys in its custody. Their certificates stay valid.",
            footer = "pqtrust key destroy 3fa1c07e5b9d2a64")
    static final class Destroy implements Action {
        @Parameters(paramLabel = "SERIAL", description = "Any of their certificates.")
        private Serial serial;

        @Override
        public Exit run(Context context) {
            context.client().custody().destroy(serial);
            return context.result(
                    Fields.of("serial", serial), "The CA no longer keeps the keys of certificate " + serial);
        }
    }

    private static Exit write(OutputFile file, Context context, Custody custody) {
        try {
            file.writeSecret((custody.getIdentityKey()
                            + custody.getIdentity().getPem()
                            + custody.getKemKey()
                            + custody.getKem().getPem())
                    .getBytes(US_ASCII));
        } catch (Failure e) {
            throw e.noting("fetch the keys with `pqtrust key recover "
                    + custody.getIdentity().getSerial() + "`");
        }
        return CertificateText.show(custody.getIdentity(), context.output());
    }
}
