package io.pqtrust.kex.hosted;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.PrivateKeyFile;
import java.util.Base64;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class UserKeysTest {
    private static final TestUser ADA = new TestConsortium().user("Ada");
    private static final String IDENTITY_KEY = PrivateKeyFile.unencrypted(ADA.identityKey());
    private static final String KEM_KEY = PrivateKeyFile.unencrypted(ADA.kemKey());

    /** PKCS#8 for ML-KEM-768 around three bytes, so a refusal shows whether it was decoded. */
    private static final String BROKEN = "-----BEGIN PRIVATE KEY-----\n"
            + Base64.getEncoder()
                    .encodeToString(HexFormat.of().parseHex("3015020100300b06096086480165030404020403010203"))
            + "\n-----END PRIVATE KEY-----\n";

    @Test
    void both_files_are_counted_before_any_key_is_decoded() {
        assertThat(read(IDENTITY_KEY, KEM_KEY.repeat(16)).kems()).hasSize(16);
        assertThatThrownBy(() -> read(IDENTITY_KEY, BROKEN)).hasMessageNotContaining("may hold");

        assertThatThrownBy(() -> read(BROKEN, BROKEN.repeat(17))).hasMessageContaining("kemKey may hold 16 keys");
        assertThatThrownBy(() -> read(BROKEN.repeat(3), KEM_KEY)).hasMessageContaining("identityKey may hold 2 keys");
    }

    private static UserKeys read(String identity, String kem) {
        return UserKeys.read(
                PkiFile.of(identity.getBytes(US_ASCII)),
                PkiFile.of(kem.getBytes(US_ASCII)),
                ADA.identity().certificate(),
                ADA.kem().certificate());
    }
}
