package io.pqtrust.pki.cms;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The bytes of a message that was saved as text: PEM, S/MIME, which is OpenSSL's default, or bare base64. */
final class TextEncodedMessage extends InputStream {
    private static final int PREAMBLE_BYTES = 64 << 10;

    /** A long SEQUENCE in base64, at the start of a line. UTF-16 puts zeros between the letters. */
    private static final Pattern START =
            Pattern.compile("(?m)^[ \\t\\x00\\xbb\\xbf\\xef\\xfe\\xff]{0,64}M\\x00?I(?:\\x00?[A-Za-z0-9+/]){30}");

    private final InputStream text;
    private final byte[] letters = new byte[BerReader.CHUNK_BYTES];
    private ByteArrayInputStream decoded = new ByteArrayInputStream(new byte[0]);
    private boolean ended;

    private TextEncodedMessage(InputStream text) {
        this.text = text;
    }

    /** Binary input passes through. */
    static InputStream of(InputStream file) throws IOException {
        byte[] preamble = file.readNBytes(PREAMBLE_BYTES);
        boolean binary = preamble.length > 1 && preamble[0] == BerReader.SEQUENCE && preamble[1] < 0;
        Matcher start = START.matcher(new String(preamble, ISO_8859_1));
        if (!binary && !start.find()) {
            throw CmsReader.notSealed(
                    preamble.length == 0 ? "it is empty" : "it is not CMS, in DER, BER, PEM or S/MIME");
        }
        int offset = binary ? 0 : start.start();
        var whole = new BufferedInputStream(
                new SequenceInputStream(new ByteArrayInputStream(preamble, offset, preamble.length - offset), file));
        return binary ? whole : new TextEncodedMessage(whole);
    }

    @Override
    public int read() throws IOException {
        refill();
        return decoded.read();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        refill();
        return length == 0 ? 0 : decoded.read(bytes, offset, length);
    }

    /** The text ends at its padding, at PEM's last line or at MIME's next boundary. */
    private void refill() throws IOException {
        if (decoded.available() > 0) {
            return;
        }
        int count = 0;
        while (!ended && count < letters.length) {
            int letter = text.read();
            ended = letter < 0 || letter == '=' || letter == '-';
            if (letter == '+' || letter == '/' || (letter < 0x80 && Character.isLetterOrDigit(letter))) {
                letters[count++] = (byte) letter;
            }
        }
        // A lone last letter is no byte. The reader will find the message cut short.
        decoded = new ByteArrayInputStream(
                Base64.getDecoder().decode(Arrays.copyOf(letters, count % 4 == 1 ? count - 1 : count)));
    }
}
