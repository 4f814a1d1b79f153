package io.pqtrust.devstack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.Policy;
import io.pqtrust.api.record.v1.TrustList;
import io.pqtrust.api.record.v1.TrustedRoot;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.trust.TrustListFile;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.PrivateKeyFile;
import java.nio.file.Files;
import java.util.List;

/** Creates a stack's consortium: one member, one root that may certify any name, and one governance key. */
final class ConsortiumBootstrap {
    private ConsortiumBootstrap() {}

    /** Writes the root's certificate, and the first trust list unless the stack has one. */
    static void complete(StackDirectory dir, String rootPem) {
        Certificate root = PkiFile.of(rootPem.getBytes(UTF_8)).certificates().getFirst();
        PrivateFiles.write(dir.rootCertificate(), root.pem());
        if (Files.exists(dir.trustList())) {
            return;
        }
        PrivateKey governanceKey = governanceKey(dir);
        TrustList list = TrustList.newBuilder()
                .setConsortium(dir.consortium())
                .setSequence(1)
                .addRoots(TrustedRoot.newBuilder()
                        .setCertificate(ByteString.copyFrom(root.der()))
                        .setOrganisation(ConnectionSettings.ORGANISATION))
                .setPolicy(Policy.newBuilder().setMinimumLevel(1))
                .addGovernanceKeys(ByteString.copyFrom(governanceKey.publicKey().encoded()))
                .setThreshold(1)
                .build();
        PrivateFiles.write(dir.trustList(), TrustListFile.write(Consortium.sign(list, List.of(governanceKey))));
    }

    private static PrivateKey governanceKey(StackDirectory dir) {
        String pem = PrivateFiles.readOrCreate(
                dir.governanceKey(),
                () -> PrivateKeyFile.unencrypted(PrivateKey.generate(Catalogue.ML_DSA_65))
                        .strip());
        return PkiFile.of(pem.getBytes(UTF_8)).privateKey();
    }
}
