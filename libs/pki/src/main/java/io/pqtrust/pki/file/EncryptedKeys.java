package io.pqtrust.pki.file;

import com.google.protobuf.ByteString;
import io.pqtrust.crypto.Asn1Limits;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.pkcs.EncryptedPrivateKeyInfo;
import org.bouncycastle.openssl.PEMException;
import org.bouncycastle.openssl.bc.BcPEMDecryptorProvider;
import org.bouncycastle.util.Strings;

/** Private keys under a password: PKCS#8, and OpenSSL's traditional PEM encryption. */
final class EncryptedKeys {
    private static final String DESCRIPTION = "an encrypted private key";
    private static final Set<FileKind> KEY = Set.of(FileKind.PRIVATE_KEY);
    private static final Pattern TRADITIONAL = Pattern.compile("(AES-(128|192|256)|DES-EDE3|DES)-CBC");

    private EncryptedKeys() {}

    static FileItem pkcs8(ASN1Sequence object) {
        EncryptedPrivateKeyInfo info = EncryptedPrivateKeyInfo.getInstance(object);
        return new FileItem.Locked(
                DESCRIPTION,
                KEY,
                context -> open(info, PasswordSchemes.nulIfEmpty(context.password(DESCRIPTION)), context));
    }

    static List<FileItem> open(EncryptedPrivateKeyInfo info, char[] password, DecryptionContext context) {
        return key(
                PasswordSchemes.decrypt(info.getEncryptionAlgorithm(), info.getEncryptedData(), password, context),
                context);
    }

    static FileItem traditional(String header, ByteString ciphertext) {
        String cipher = header.substring(0, header.indexOf(',')).toUpperCase(Locale.ROOT);
        return new FileItem.Locked(DESCRIPTION, KEY, context -> {
            if (!TRADITIONAL.matcher(cipher).matches()) {
                throw FileErrors.unsupportedProtection(cipher);
            }
            byte[] iv = HexFormat.of().parseHex(header.substring(header.indexOf(',') + 1));
            // Bouncy Castle takes each character for a byte, where OpenSSL takes the password's UTF-8.
            char[] password = Strings.asCharArray(Strings.toUTF8ByteArray(context.password(DESCRIPTION)));
            try {
                return key(
                        new BcPEMDecryptorProvider(password).get(cipher).decrypt(ciphertext.toByteArray(), iv),
                        context);
            } catch (PEMException e) {
                throw FileErrors.wrongPassword();
            }
        });
    }

    /** One wrong password in 256 gives good padding, so the result must also be a key. */
    private static List<FileItem> key(byte[] plaintext, DecryptionContext context) {
        context.requireWithinLimits(plaintext);
        try {
            List<FileItem> parts = StructureDetector.objects(plaintext, "private key", new Asn1Limits());
            if (parts.size() == 1
                    && parts.get(0) instanceof FileItem.Plain plain
                    && plain.kind() == FileKind.PRIVATE_KEY) {
                return parts;
            }
        } catch (IOException | RuntimeException e) {
            throw FileErrors.wrongPassword();
        }
        throw FileErrors.wrongPassword();
    }
}
