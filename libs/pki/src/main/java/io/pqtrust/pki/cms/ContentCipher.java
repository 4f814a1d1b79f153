package io.pqtrust.pki.cms;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Secret;
import java.io.IOException;
import org.bouncycastle.asn1.cms.GCMParameters;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.modes.GCMBlockCipher;
import org.bouncycastle.crypto.modes.GCMModeCipher;
import org.bouncycastle.crypto.params.AEADParameters;
import org.bouncycastle.crypto.params.KeyParameter;

/** AES-GCM over a stream. The JDK's would hold all the plaintext until the tag, and stops at 2 GiB. */
final class ContentCipher {
    /** GCM's counter allows 32 bytes short of 64 GiB. */
    private static final long MAX_BYTES = 63L << 30;

    /** What the cipher may hold back from one piece, a block and a tag, comes out with the next. */
    private static final int HELD_BACK = 64;

    private final GCMModeCipher gcm = GCMBlockCipher.newInstance(AESEngine.newInstance());
    private final byte[] output = new byte[BerReader.CHUNK_BYTES + HELD_BACK];
    private final BerReader.Sink sink;
    private long count;

    ContentCipher(boolean encrypting, Secret key, GCMParameters parameters, BerReader.Sink sink) {
        gcm.init(
                encrypting,
                new AEADParameters(
                        new KeyParameter(key.reveal()), parameters.getIcvLen() * Byte.SIZE, parameters.getNonce()));
        this.sink = sink;
    }

    static void requireFits(long bytes) {
        if (bytes > MAX_BYTES) {
            throw new ProblemException(
                    ProblemCode.TOO_LARGE, "a sealed file may hold " + (MAX_BYTES >> 30) + " GiB; split this one");
        }
    }

    void update(byte[] piece, int length) throws IOException {
        count += length;
        requireFits(count);
        sink.accept(output, gcm.processBytes(piece, 0, length, output, 0));
    }

    /** The bytes that have gone in. */
    long count() {
        return count;
    }

    /** Ends an encryption, and returns its tag. */
    byte[] sign() throws IOException {
        try {
            int length = gcm.doFinal(output, 0);
            byte[] tag = gcm.getMac();
            sink.accept(output, length - tag.length);
            return tag;
        } catch (InvalidCipherTextException e) {
            throw new IllegalStateException("AES-GCM failed", e);
        }
    }

    /** Ends a decryption. CMS puts the attributes after the content, and this implementation takes them that late. */
    void verify(byte[] attributes, byte[] tag) throws IOException {
        gcm.processAADBytes(attributes, 0, attributes.length);
        int length = gcm.processBytes(tag, 0, tag.length, output, 0);
        try {
            sink.accept(output, length + gcm.doFinal(output, length));
        } catch (InvalidCipherTextException e) {
            throw CmsReader.altered(e);
        }
    }
}
