package io.pqtrust.cli.cert;

import io.pqtrust.api.FieldText;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.CertificateStatus;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.cli.command.OutputOption;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.file.FileKind;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "renew",
        description = "Renew a certificate that is in a file, on its key's signature. Needs no token.",
        footer = "pqtrust cert renew server.pem --key server.key -o server.pem")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class CertRenewCommand implements Action {
    @Parameters(paramLabel = "FILE", description = "The certificate, or its chain.")
    private Path certificate;

    @Option(names = "--key", required = true, paramLabel = "FILE", description = "Its private key.")
    private Path key;

    @Option(names = "--csr", paramLabel = "FILE", description = "A request for a new key (default: the same key).")
    private @Nullable Path csr;

    @Mixin
    private final OutputOption out = OutputOption.required(CertCommands.CHAIN);

    @Option(names = "--wait", description = "Return only once it is anchored.")
    private boolean wait;

    @Override
    public Exit run(Context context) {
        Certificate renewed =
                InputFile.read(certificate, context.passwords(), PkiFile::chain).getFirst();
        PrivateKey own = InputFile.read(key, context.passwords(), PkiFile::privateKey);
        if (!own.publicKey().equals(renewed.publicKey())) {
            throw Failure.usage(key + " does not hold the key of " + renewed);
        }
        CertificateRequest request =
                csr == null ? CertificateRequest.create(renewed.subject(), own) : InputFile.read(csr, PkiFile::request);
        Consumer<String> write = writer(request.publicKey().equals(own.publicKey()), renewed, context);
        var next = context.client().holder(own).renew(renewed, request);
        // A repeated request gets the first answer, whatever has become of that.
        if (next.getStatus() != CertificateStatus.CERTIFICATE_STATUS_ACTIVE) {
            String status = FieldText.of(next.getStatus());
            throw new Failure(
                    Exit.REFUSED,
                    "certificate-" + status,
                    renewed + " was renewed already, as " + next.getSerial() + ", which is " + status
                            + "; ask an operator");
        }
        return CertCommands.deliver(next, write, wait, context);
    }

    /** A file that holds this certificate and its key gets the new chain, and keeps the key, with --force too. */
    private Consumer<String> writer(boolean sameKey, Certificate renewed, Context context) {
        Path path = out.path();
        if (sameKey && Files.isRegularFile(path) && holdsKeyWith(renewed, path)) {
            byte[] content = InputFile.read(path);
            OutputFile file = OutputFile.checkRevisable(path, context, found -> Arrays.equals(found, content));
            if (file.isStream()) {
                return file::writePublic;
            }
            return chain -> file.reviseSecret(CombinedFile.of(content).with(chain));
        }
        if (sameKey && InputFile.isSame(key, path)) {
            throw new Failure(
                    Exit.USAGE,
                    OutputFile.EXISTS,
                    "will not replace " + path
                            + ": it holds the key that the new certificate is for; name another file");
        }
        return out.check(context)::writePublic;
    }

    private static boolean holdsKeyWith(Certificate renewed, Path path) {
        if (path.toFile().length() > PkiFile.MAX_BYTES) {
            return false;
        }
        byte[] content = InputFile.read(path);
        try {
            PkiFile file = PkiFile.of(content);
            return CombinedFile.of(content).hasCertificate()
                    && (file.hasEncryptedKey() || file.holds(FileKind.PRIVATE_KEY))
                    && file.chain().getFirst().publicKey().equals(renewed.publicKey());
        } catch (ProblemException | CryptoException somethingElse) {
            return false;
        }
    }
}
