package io.pqtrust.pki.x509;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.file.PkiFile;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.pkcs.jcajce.JcePKCSPBEInputDecryptorProviderBuilder;
import org.junit.jupiter.api.Test;

class PrivateKeyFileTest {
    private final PrivateKey key = PrivateKey.generate(Catalogue.ML_KEM_768);

    @Test
    void another_implementation_decrypts_the_key() throws Exception {
        char[] password = "pässwörd".toCharArray();
        var file = new PKCS8EncryptedPrivateKeyInfo(
                block(PrivateKeyFile.encrypted(key, password), "ENCRYPTED PRIVATE KEY"));

        var decrypted = file.decryptPrivateKeyInfo(new JcePKCSPBEInputDecryptorProviderBuilder()
                .setProvider(new BouncyCastleProvider())
                .build(password));

        assertThat(decrypted.getEncoded()).isEqualTo(key.encoded().reveal());
    }

    @Test
    void an_unencrypted_key_is_its_pkcs8() {
        assertThat(block(PrivateKeyFile.unencrypted(key), "PRIVATE KEY"))
                .isEqualTo(key.encoded().reveal());
    }

    private static byte[] block(String pem, String label) {
        return PkiFile.of(pem.getBytes(US_ASCII)).labelled(label).get(0);
    }
}
