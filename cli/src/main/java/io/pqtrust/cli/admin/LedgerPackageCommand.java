package io.pqtrust.cli.admin;

import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.cli.command.OutputOption;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.devstack.fabric.ChaincodePackage;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Pem;
import io.pqtrust.pki.x509.PrivateKeyFile;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "package",
        description = "Write the package that tells a peer where its chaincode runs. No service is needed.",
        footer = {
            "pqtrust ledger package pqca_1 --address chaincode.org1.example:9998 --server-ca link-ca.pem \\",
            "    --peer-certificate peer.pem --peer-key peer.key -o pqca.tar.gz"
        })
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class LedgerPackageCommand implements Action {
    @Parameters(
            paramLabel = "LABEL",
            description = "Starts with pqca, pquser, pqattest, pqvault or pqproof, for pqtrust's own contracts.")
    private String label;

    @Option(
            names = "--address",
            required = true,
            paramLabel = "HOST:PORT",
            description = "Where the peer finds the chaincode.")
    private String address;

    @Option(
            names = "--server-ca",
            required = true,
            paramLabel = "FILE",
            description = "The authority of the chaincode's TLS certificate.")
    private Path serverRoot;

    @Option(
            names = "--peer-certificate",
            required = true,
            paramLabel = "FILE",
            description = "The certificate that the peer shows to it.")
    private Path peerCertificate;

    @Option(names = "--peer-key", required = true, paramLabel = "FILE", description = "That certificate's private key.")
    private Path peerKey;

    @Mixin
    private final OutputOption out = OutputOption.required("Gets the package, which holds that key.");

    @Override
    public Exit run(Context context) {
        if (!label.matches("\\p{Alnum}[\\w.+-]{0,99}")) {
            throw Failure.usage("a label is a letter or digit, then up to 99 of those or . + - _");
        }
        if (!address.matches("([\\w.-]{1,253}|\\[[0-9a-fA-F:]{2,39}]):\\d{1,5}")) {
            throw Failure.usage("--address must be HOST:PORT, not '" + address + "'");
        }
        OutputFile file = out.check(context);
        List<Certificate> shown = InputFile.read(peerCertificate, context.passwords(), PkiFile::chain);
        PrivateKey key = InputFile.read(peerKey, context.passwords(), PkiFile::privateKey);
        if (!key.publicKey().equals(shown.getFirst().publicKey())) {
            throw Failure.usage(peerKey + " is not the key of " + peerCertificate);
        }
        byte[] archive = new ChaincodePackage(
                        label,
                        address,
                        Pem.encode(InputFile.read(serverRoot, context.passwords(), PkiFile::certificates)),
                        Pem.encode(shown),
                        PrivateKeyFile.unencrypted(key))
                .archive();
        file.writeSecret(archive);
        String id = ChaincodePackage.id(label, archive);
        context.note("Wrote " + file + ". It holds a private key: give it to your own peers alone.");
        return context.result(Fields.of("id", id), id);
    }
}
