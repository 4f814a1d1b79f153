package io.pqtrust.cli.enroll;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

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
import io.pqtrust.client.Wallet;
import io.pqtrust.client.ca.KeyCustody;
import io.pqtrust.pki.x509.Serial;
import java.nio.file.Path;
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
        CertificateOptions terms = new CertificateOptions();

        @Option(names = "--sig", paramLabel = "ALG", description = "The key's algorithm (default ML-DSA-65).")
        String signature = "";

        @Option(
                names = {"-o", "--out"},
                required = true,
                paramLabel = "FILE",
                description = "Required. Gets the keys and chains as PEM.")
        Path out;

        @Override
        public Exit run(Context context) {
            OutputFile file = OutputFile.check(out, context);
            return write(
                    file,
                    context,
                    context.client()
                            .custody()
                            .create(CreateCustodyRequest.newBuilder()
                                    .setPassword(new String(context.passwords().toKeepKeys()))
                                    .setSubject(terms.subject)
                                    .addAllAltNames(terms.altNames)
                                    .setProfile(terms.issuance.profile)
                                    .setIssuer(terms.issuance.issuer)
                                    .setSignatureAlgorithm(signature)
                                    .build()));
        }
    }

    @Command(
            name = "recover",
            description = "Get keys back from the CA's custody. Their password is PQTRUST_KEY_PASSWORD, else typed.",
            footer = "pqtrust key recover 3fa1c07e5b9d2a64 --wallet carol")
    static final class Recover implements Action {
        @Parameters(paramLabel = "SERIAL", description = "Any of their certificates.")
        Serial serial;

        @Option(names = "--wallet", paramLabel = "NAME", description = "The new wallet that gets them.")
        @Nullable
        String name;

        @Option(
                names = {"-o", "--out"},
                paramLabel = "FILE",
                description = "Or a file that gets them, encrypted, with their chains.")
        @Nullable
        Path out;

        @Option(
                names = "--old-keys",
                description =
                        "Get them even if they are revoked, expired or replaced, to open what was sealed to them.")
        boolean old;

        @Mixin
        final NoPasswordOption noPassword = new NoPasswordOption();

        @Override
        public Exit run(Context context) {
            if ((name == null) == (out == null)) {
                throw Failure.usage("give either --wallet or --out");
            }
            if (name == null && noPassword.given) {
                throw Failure.usage("--no-password is for --wallet; --out keeps the keys under their password");
            }
            noPassword.apply(context);
            KeyCustody custody = context.client().custody();
            if (name == null) {
                OutputFile file = OutputFile.check(requireNonNull(out), context);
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
            context.output()
                    .result(
                            Fields.of(
                                            "identity",
                                            Fields.of(
                                                    "serial", wallet.identity().serial()))
                                    .and("kem", Fields.of("serial", wallet.kem().serial()))
                                    .and("wallet", wallet.path())
                                    .and("encrypted", wallet.isEncrypted())
                                    .and("oldKeys", old),
                            old
                                    ? "Wrote the old keys of " + whose + ", to open what was sealed to them"
                                    : "Recovered " + whose);
            return Exit.SUCCESS;
        }
    }

    @Command(
            name = "destroy",
            description = "Destroy the CA's copy of keys in its custody. Their certificates stay valid.",
            footer = "pqtrust key destroy 3fa1c07e5b9d2a64")
    static final class Destroy implements Action {
        @Parameters(paramLabel = "SERIAL", description = "Any of their certificates.")
        Serial serial;

        @Override
        public Exit run(Context context) {
            context.client().custody().destroy(serial);
            context.output()
                    .result(Fields.of("serial", serial), "The CA no longer keeps the keys of certificate " + serial);
            return Exit.SUCCESS;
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
