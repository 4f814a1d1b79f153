package io.pqtrust.cli.cert;

import io.pqtrust.api.v1.Verification;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.Certificate;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "ocsp",
        description = "Verify a chain against --trust, and ask by OCSP whether it is revoked.",
        footer = "pqtrust cert ocsp chain.pem --trust root.pem")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class CertOcspCommand implements Action {
    @Parameters(paramLabel = "FILE", description = "The certificate with its issuers'.")
    private Path file;

    @Override
    public Exit run(Context context) {
        List<Certificate> chain = InputFile.read(file, context.passwords(), PkiFile::chain);
        if (chain.size() < 2) {
            throw Failure.usage(
                    file + " lacks the certificate of " + chain.getFirst().issuer() + ", which OCSP needs");
        }
        Verification answer = context.client().certificates().verifyByOcsp(chain);
        context.result(
                answer, answer.getValid() ? chain.getFirst() + " is valid, and is not revoked" : answer.getReason());
        return answer.getValid() ? Exit.SUCCESS : Exit.REFUSED;
    }
}
