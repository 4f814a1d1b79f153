package io.pqtrust.pki.file;

import java.util.List;
import org.bouncycastle.crypto.PBEParametersGenerator;
import org.bouncycastle.util.Strings;

/** A password, in the two encodings that the schemes hash. */
final class Password {
    /** Tools disagree on whether an empty PKCS#12 password has its terminator, so there are two. */
    static final List<Password> EMPTY = List.of(of(new char[0]), new Password(new byte[0], new byte[0]));

    private final byte[] utf8;
    private final byte[] bmp;

    private Password(byte[] utf8, byte[] bmp) {
        this.utf8 = utf8;
        this.bmp = bmp;
    }

    static Password of(char[] text) {
        return new Password(
                Strings.toUTF8ByteArray(text),
                text.length == 0 ? new byte[2] : PBEParametersGenerator.PKCS12PasswordToBytes(text));
    }

    byte[] utf8() {
        return utf8.clone();
    }

    /** UTF-16 with a terminator, for the key derivation of PKCS#12. */
    byte[] bmp() {
        return bmp.clone();
    }
}
