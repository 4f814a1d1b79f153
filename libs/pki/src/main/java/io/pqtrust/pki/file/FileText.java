package io.pqtrust.pki.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import java.nio.charset.Charset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.XmlStreamReader;

/** Undoes what editors, mail programs and JSON do to text. */
public final class FileText {
    private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");
    private static final Pattern INVISIBLE = Pattern.compile("[\\x00\\x1a\\p{Cf}]");
    private static final Pattern DASH = Pattern.compile("[\\p{Pd}\\x{2212}]");
    private static final Pattern ESCAPE = Pattern.compile("\\\\{1,4}(?:([nr])|(t)|(/)|u(00[0-7]\\p{XDigit}))");

    private FileText() {}

    /** The text with plain dashes, spaces and line feeds. Dropping NULs also reads UTF-16 and UTF-32 that have no byte order mark. */
    static String of(byte[] content) {
        String text = INVISIBLE.matcher(decode(content)).replaceAll("");
        String unescaped = ESCAPE.matcher(text).replaceAll(escape -> {
            if (escape.group(4) != null) {
                return Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(4), 16)));
            }
            return escape.group(1) != null ? "\n" : escape.group(2) != null ? " " : "/";
        });
        return DASH.matcher(unescaped).replaceAll("-").replaceAll("\\R", "\n").replaceAll("\\h", " ");
    }

    /**
     * The text in the encoding that its byte order mark names. With no mark it is UTF-8 if it can be, and otherwise
     * Windows-1252. Statistical detectors take short text in either for another encoding, and would change names.
     */
    public static String decode(byte[] content) {
        Charset unmarked = ByteString.copyFrom(content).isValidUtf8() ? UTF_8 : WINDOWS_1252;
        return FileErrors.reading(
                "file",
                () -> IOUtils.toString(XmlStreamReader.builder()
                        .setByteArray(content)
                        .setCharset(unmarked)
                        .get()));
    }
}
