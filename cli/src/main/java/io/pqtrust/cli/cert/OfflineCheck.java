package io.pqtrust.cli.cert;

import io.pqtrust.api.v1.Verification;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.cli.command.Passwords;
import io.pqtrust.cli.command.Text;
import io.pqtrust.client.internal.TrustListStore;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.chain.OfflineVerifier;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.trust.Trust;
import io.pqtrust.pki.trust.TrustListFile;
import io.pqtrust.pki.x509.Bundle;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.RevocationList;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code cert verify --offline} does: reads the files, and reports the verdict and how far it goes. */
record OfflineCheck(Path file, List<Path> crls, Instant time) {
    Exit run(Context context) {
        OfflineVerifier.Verdict verdict = verdict(context);
        Verification verification = verdict.verification();
        boolean checked = verification.getValid()
                && !crls.isEmpty()
                && verdict.unchecked().isEmpty();
        String note = crls.isEmpty()
                ? "revocation was not checked; give --crl, or verify online"
                : "revocation was not checked for "
                        + verdict.unchecked().stream()
                                .map(certificate -> certificate.subject() + " (" + certificate + ")")
                                .collect(Collectors.joining(" and "));
        boolean noted = verification.getValid() && !checked;
        Fields result = CertVerifyCommand.fields(verification)
                .and("at", Text.of(time))
                .and("path", verdict.path(), Certificate::subject)
                .and("revocationChecked", checked)
                .and("note", noted ? note : null);
        context.result(result, CertVerifyCommand.line(verification) + (noted ? ", but " + note : ""));
        return verification.getValid() ? Exit.SUCCESS : Exit.REFUSED;
    }

    private OfflineVerifier.Verdict verdict(Context context) {
        Path trustFile = context.trustFile()
                .orElseThrow(
                        () -> Failure.usage("--offline needs a trust list or root certificates; give --trust FILE"));
        Passwords passwords = context.passwords();
        try {
            List<Certificate> bundle = InputFile.read(
                    file,
                    passwords,
                    read -> Stream.concat(
                                    Stream.of(Bundle.of(read.certificates()).leaf()), read.certificates().stream())
                            .toList());
            Trust trust = InputFile.read(
                    trustFile,
                    passwords,
                    read -> TrustListFile.isTrustList(read)
                            ? new TrustListStore(context.settings().home())
                                    .newest(TrustListFile.read(read).getLast())
                                    .trust()
                            : TrustListFile.trustIn(read));
            List<RevocationList> lists = crls.stream()
                    .flatMap(crl -> InputFile.read(crl, passwords, PkiFile::revocationLists).stream())
                    .toList();
            return new OfflineVerifier(trust, lists, time).verify(bundle.getFirst(), bundle);
        } catch (CryptoException e) {
            return new OfflineVerifier.Verdict(
                    CertVerifyCommand.invalid(Problems.of(e).problemCode(), String.valueOf(e.getMessage())),
                    List.of(),
                    List.of());
        }
    }
}
