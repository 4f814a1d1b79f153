package io.pqtrust.devstack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.Policy;
import io.pqtrust.api.record.v1.TrustList;
import io.pqtrust.api.record.v1.TrustedRoot;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.trust.TrustListFile;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Pem;
import io.pqtrust.pki.x509.PkiFile;
import java.nio.file.Files;
import java.util.List;

/** Founds a stack's consortium: one member, one root that may certify any name, one governance key. */
final class Founding {
    private static final String KEY_LABEL = "PRIVATE KEY";

    private Founding() {}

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
                        .setOrganisation(Wiring.ORGANISATION))
                .setPolicy(Policy.newBuilder().setMinimumLevel(1))
                .addGovernanceKeys(ByteString.copyFrom(governanceKey.publicKey().encoded()))
                .setThreshold(1)
                .build();
        PrivateFiles.write(dir.trustList(), TrustListFile.write(Consortium.sign(list, List.of(governanceKey))));
    }

    private static PrivateKey governanceKey(StackDirectory dir) {
        String pem = PrivateFiles.readOrCreate(
                dir.governanceKey(),
                () -> Pem.encode(
                                KEY_LABEL,
                                PrivateKey.generate(Catalogue.ML_DSA_65)
                                        .encoded()
                                        .reveal())
                        .strip());
        return PrivateKey.decode(
                Secret.of(PkiFile.of(pem.getBytes(UTF_8)).labelled(KEY_LABEL).getFirst()));
    }
}
