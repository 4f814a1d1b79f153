package io.pqtrust.pki.x509;

import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Randomness;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.EncryptedPrivateKeyInfo;
import org.bouncycastle.asn1.pkcs.EncryptionScheme;
import org.bouncycastle.asn1.pkcs.KeyDerivationFunc;
import org.bouncycastle.asn1.pkcs.PBES2Parameters;
import org.bouncycastle.asn1.pkcs.PBKDF2Params;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;

/** Writes a private key as the PKCS#8 PEM that OpenSSL and other tools read. */
public final class PrivateKeyFile {
    private static final int ITERATIONS = 600_000;
    private static final int BLOCK_BYTES = 16;
    private static final int KEY_BITS = 256;

    private PrivateKeyFile() {}

    /** Whoever can read the result has the key. */
    public static String unencrypted(PrivateKey key) {
        return Pem.encode("PRIVATE KEY", key.encoded().reveal());
    }

    /** PBES2 with PBKDF2-HMAC-SHA256 and AES-256-CBC, the scheme that other tools agree on. The password is UTF-8. */
    public static String encrypted(PrivateKey key, char[] password) {
        return encrypted(List.of(key), password).get(0);
    }

    /** A file for each key. They share a salt, since guessing the one password costs no more for having two. */
    public static List<String> encrypted(List<PrivateKey> keys, char[] password) {
        byte[] salt = Randomness.bytes(BLOCK_BYTES);
        var prf = new AlgorithmIdentifier(PKCSObjectIdentifiers.id_hmacWithSHA256, DERNull.INSTANCE);
        var derivation =
                new KeyDerivationFunc(PKCSObjectIdentifiers.id_PBKDF2, new PBKDF2Params(salt, ITERATIONS, prf));
        try {
            byte[] derived = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                    .generateSecret(new PBEKeySpec(password, salt, ITERATIONS, KEY_BITS))
                    .getEncoded();
            List<String> files = new ArrayList<>();
            for (PrivateKey key : keys) {
                byte[] iv = Randomness.bytes(BLOCK_BYTES);
                var scheme = new PBES2Parameters(
                        derivation, new EncryptionScheme(NISTObjectIdentifiers.id_aes256_CBC, new DEROctetString(iv)));
                Cipher cipher = Cipher.getInstance("AES/CBC/PKCS5Padding");
                cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(derived, "AES"), new IvParameterSpec(iv));
                var info = new EncryptedPrivateKeyInfo(
                        new AlgorithmIdentifier(PKCSObjectIdentifiers.id_PBES2, scheme),
                        cipher.doFinal(key.encoded().reveal()));
                files.add(Pem.encode("ENCRYPTED PRIVATE KEY", Der.of(info)));
            }
            return files;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java runtime lacks PBKDF2 or AES", e);
        }
    }
}
