package io.pqtrust.cli;

import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateRequest;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "renew", description = "Renew a certificate that is in a file, on its key's signature. Needs no token.")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class CertRenewCommand implements Action {
    @Parameters(paramLabel = "FILE", description = "The certificate, or its chain.")
    Path certificate;

    @Option(names = "--key", required = true, paramLabel = "FILE", description = "Required. Its private key.")
    Path key;

    @Option(names = "--csr", paramLabel = "FILE", description = "A request for a new key (default: the same key).")
    @Nullable
    Path csr;

    @Mixin
    final ChainOut out = new ChainOut();

    @Option(names = "--wait", description = "Return only once it is anchored.")
    boolean wait;

    @Override
    public Exit run(Context context) {
        Certificate renewed = InputFile.read(certificate, PkiFile::chain).getFirst();
        PrivateKey own = InputFile.read(key, context.passwords(), PkiFile::privateKey);
        if (!own.publicKey().equals(renewed.publicKey())) {
            throw Failure.usage(key + " does not hold the key of " + renewed);
        }
        CertificateRequest request =
                csr == null ? CertificateRequest.create(renewed.subject(), own) : InputFile.read(csr, PkiFile::request);
        OutputFile file = out.check(context);
        return CertCommands.deliver(context.client().holder(own).renew(renewed, request), file, wait, context);
    }
}
