package io.pqtrust.cli;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.v1.Verification;
import io.pqtrust.client.Ledger;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.RefusedException;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.PkiFile;
import io.pqtrust.pki.x509.Serial;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "verify", description = "Ask the CA whether a certificate may be relied on now.")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class CertVerifyCommand implements Action {
    @Parameters(paramLabel = "SERIAL|FILE", description = "A serial, or a file with a certificate or its chain.")
    String what;

    @Option(names = "--ledger", description = "Ask the ledger's contracts instead.")
    boolean ledger;

    @Override
    public Exit run(Context context) {
        if (context.options().trust != null) {
            context.output().warn("--trust is not consulted: this is the service's verdict");
        }
        Verification verdict = verdict(context);
        context.output()
                .result(
                        Fields.of("valid", verdict.getValid())
                                .and("reason", verdict.hasReason() ? verdict.getReason() : null)
                                .and("code", verdict.hasCode() ? verdict.getCode() : null),
                        verdict.getValid() ? "valid" : "invalid: " + verdict.getReason());
        return verdict.getValid() ? Exit.SUCCESS : Exit.REFUSED;
    }

    private Verification verdict(Context context) {
        try {
            Optional<Path> file = file();
            if (file.isPresent()) {
                return verify(leaf(file.get()), context.client());
            }
            Serial serial = Serial.tryParse(what)
                    .orElseThrow(() -> Failure.usage("\"" + what + "\" is neither a file nor a serial number"));
            return ledger
                    ? context.client().ledger().verify(serial)
                    : context.client().certificates().verify(serial);
        } catch (CryptoException e) {
            return invalid(Problems.of(e).code(), String.valueOf(e.getMessage()));
        } catch (RefusedException e) {
            if (e.is(ProblemCode.UNKNOWN_CERTIFICATE)) {
                return invalid(ProblemCode.UNKNOWN_CERTIFICATE, String.valueOf(e.getMessage()));
            }
            throw e;
        }
    }

    private Optional<Path> file() {
        try {
            return Optional.of(Path.of(what)).filter(path -> Files.exists(path) && !Files.isDirectory(path));
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }

    private Verification verify(Certificate copy, PqTrust client) {
        if (!ledger) {
            return client.certificates().verify(copy);
        }
        Ledger contracts = client.ledger();
        byte[] anchored = contracts.certificate(copy.serial()).getPemBytes().toByteArray();
        return PkiFile.of(anchored).certificates().getFirst().equals(copy)
                ? contracts.verify(copy.serial())
                : invalid(ProblemCode.UNTRUSTED, "the ledger holds another certificate with serial " + copy.serial());
    }

    /** In whichever order a chain was saved, its root's good standing must not pass for the leaf's. */
    private static Certificate leaf(Path file) {
        List<Certificate> all = InputFile.read(file, PkiFile::certificates);
        List<Certificate> leaves = all.stream()
                .distinct()
                .filter(candidate -> !candidate.isCa()
                        || all.stream()
                                .noneMatch(other -> !other.equals(candidate)
                                        && other.issuer().equals(candidate.subject())))
                .toList();
        if (leaves.size() != 1) {
            throw Failure.usage(file + " holds more than one certificate's chain; verify one at a time");
        }
        return leaves.getFirst();
    }

    private static Verification invalid(ProblemCode code, String reason) {
        return Verification.newBuilder().setCode(code.text()).setReason(reason).build();
    }
}
