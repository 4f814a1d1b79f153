package io.pqtrust.devstack;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.trust.TrustListFile;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.Name;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsortiumBootstrapTest {
    @Test
    void the_first_trust_list_verifies_and_is_never_replaced(@TempDir Path path) throws IOException {
        StackDirectory dir = StackDirectory.claim(path);
        PrivateKey key = PrivateKey.generate(Catalogue.ML_DSA_87);
        Instant now = Instant.parse("2026-01-01T00:00:00Z");
        Certificate root = CertificateDraft.authority(
                        Name.parse("CN=Root"), key.publicKey(), OptionalInt.empty(), now, now.plusSeconds(60))
                .selfSign(key);

        ConsortiumBootstrap.complete(dir, root.pem());
        byte[] first = Files.readAllBytes(dir.trustList());
        ConsortiumBootstrap.complete(dir, root.pem());

        Consortium consortium = TrustListFile.read(first).getFirst();
        assertThat(consortium.id()).isEqualTo(dir.consortium()).matches("dev-[0-9a-f]{8}");
        assertThat(consortium.hasAuthority("Org1MSP")).isTrue();
        assertThat(dir.rootCertificate()).hasContent(root.pem());
        assertThat(dir.trustList()).hasBinaryContent(first);
    }
}
