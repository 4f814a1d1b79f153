package io.pqtrust.cli.cert;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.v1.Verification;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.ledger.Ledger;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.chain.OfflineVerifier;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.trust.Trust;
import io.pqtrust.pki.trust.TrustListFile;
import io.pqtrust.pki.x509.Bundle;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Serial;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description = "Check whether a certificate may be relied on: ask the CA, or use --offline.",
        footer = {
            "pqtrust cert verify 3fa1c07e5b9d2a64",
            "pqtrust cert verify chain.pem --offline --trust root.pem --crl issuer.crl"
        })
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class CertVerifyCommand implements Action {
    private static final String IF_DIGEST =
            "; if it is anchored as a digest, as TLS certificates are, verify it without --ledger";

    @Parameters(paramLabel = "SERIAL|FILE", description = "A serial, or a file with a certificate or its chain.")
    private String what;

    @Option(names = "--ledger", description = "Ask the ledger's contracts instead.")
    private boolean ledger;

    @Option(names = "--offline", description = "Ask no service: verify FILE against --trust.")
    private boolean offline;

    @Option(
            names = "--at",
            paramLabel = "TIME",
            description = "With --offline: an RFC 3339 time or a date, in place of now.")
    private @Nullable Instant at;

    @Option(
            names = "--crl",
            paramLabel = "FILE",
            description = "With --offline: CRLs to check against. May be repeated.")
    private List<Path> crls = new ArrayList<>();

    @Override
    public Exit run(Context context) {
        if (offline) {
            return offlineCheck().run(context);
        }
        if (at != null || !crls.isEmpty()) {
            throw Failure.usage("--at and --crl need --offline");
        }
        Verification verdict = verdict(context);
        Path trust = context.options().trust;
        if (verdict.getValid() && trust != null) {
            verdict = under(InputFile.read(trust, context.passwords(), TrustListFile::trustIn), context);
        }
        context.result(fields(verdict), line(verdict));
        return verdict.getValid() ? Exit.SUCCESS : Exit.REFUSED;
    }

    private OfflineCheck offlineCheck() {
        if (ledger) {
            throw Failure.usage("--offline asks no service, so it cannot go with --ledger");
        }
        Path file = file().orElseThrow(() -> Failure.usage("--offline needs a file, and \"" + what + "\" is none"));
        return new OfflineCheck(file, crls, at == null ? Instant.now() : at);
    }

    private Verification verdict(Context context) {
        try {
            Optional<Path> file = file();
            if (file.isPresent()) {
                List<Certificate> chain = InputFile.read(
                        file.get(),
                        context.passwords(),
                        read -> Bundle.of(read.certificates()).chain());
                Certificate leaf = chain.getFirst();
                return Problems.refusal(leaf::serial)
                        .map(odd -> invalid(
                                ProblemCode.UNKNOWN_CERTIFICATE, "no CA here issued " + leaf + ": " + odd.detail()))
                        .orElseGet(() -> verify(chain, context.client()));
            }
            if (ledger && CertificateQuery.unlessName(what).isPresent()) {
                return context.client().ledger().verify(CertificateQuery.parse(what));
            }
            Serial serial = Serial.tryParse(what)
                    .orElseThrow(() -> Failure.usage("\"" + what + "\" is neither a file nor a serial number"));
            return ledger
                    ? context.client().ledger().verify(serial)
                    : context.client().certificates().verify(serial);
        } catch (CryptoException e) {
            return invalid(Problems.of(e).problemCode(), String.valueOf(e.getMessage()));
        } catch (RefusedException e) {
            if (e.is(ProblemCode.UNKNOWN_CERTIFICATE)) {
                return invalid(ProblemCode.UNKNOWN_CERTIFICATE, e.getMessage() + (ledger ? IF_DIGEST : ""));
            }
            throw e;
        }
    }

    /** A service vouches for whatever it knows, so the trust that was asked for is checked here. */
    private Verification under(Trust trust, Context context) {
        List<Certificate> chain = file().map(file -> InputFile.read(file, context.passwords(), PkiFile::chain))
                .orElseGet(() -> fetchChain(Serial.parse(what), context.client()));
        return new OfflineVerifier(trust, List.of(), Instant.now())
                .verify(chain.getFirst(), chain)
                .verification();
    }

    private List<Certificate> fetchChain(Serial serial, PqTrust client) {
        if (ledger) {
            throw Failure.usage(
                    "with --ledger and --trust, give a file with the certificate's chain in place of a serial");
        }
        return PkiFile.of(client.certificates().get(serial).getPemBytes().toByteArray())
                .chain();
    }

    private Optional<Path> file() {
        try {
            return Optional.of(Path.of(what)).filter(path -> Files.exists(path) && !Files.isDirectory(path));
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }

    private Verification verify(List<Certificate> chain, PqTrust client) {
        Certificate copy = chain.getFirst();
        if (!ledger) {
            return client.certificates().verify(copy);
        }
        Ledger contracts = client.ledger();
        CertificateQuery name = chain.size() > 1 && copy.isSignedBy(chain.get(1).publicKey())
                ? CertificateQuery.of(CertificateRef.of(copy, chain.get(1)))
                : CertificateQuery.of(copy.serial());
        byte[] anchored = contracts.certificate(name).getPemBytes().toByteArray();
        return PkiFile.of(anchored).certificates().getFirst().equals(copy)
                ? contracts.verify(name)
                : invalid(ProblemCode.UNTRUSTED, "the ledger holds another certificate with serial " + copy.serial());
    }

    static Fields fields(Verification verdict) {
        return Fields.of("valid", verdict.getValid())
                .and("reason", verdict.hasReason() ? verdict.getReason() : null)
                .and("code", verdict.hasCode() ? verdict.getCode() : null);
    }

    static String line(Verification verdict) {
        return verdict.getValid() ? "valid" : "invalid: " + verdict.getReason();
    }

    static Verification invalid(ProblemCode code, String reason) {
        return Verification.newBuilder().setCode(code.text()).setReason(reason).build();
    }
}
