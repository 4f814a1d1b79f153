package io.pqtrust.pki.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Undoes what editors, mail programs and JSON do to text. */
public final class FileText {
    private static final Pattern INVISIBLE = Pattern.compile("[\\x00\\x1a\\p{Cf}]");
    private static final Pattern DASH = Pattern.compile("[\\p{Pd}\\x{2212}]");
    private static final Pattern ESCAPE = Pattern.compile("\\\\{1,4}(?:([nr])|(t)|(/)|u(00[0-7]\\p{XDigit}))");

    private FileText() {}

    /** The text with plain dashes, spaces and line feeds. Dropping NULs also reads UTF-32. */
    static String of(byte[] content) {
        String text = INVISIBLE.matcher(new String(content, charset(content))).replaceAll("");
        String unescaped = ESCAPE.matcher(text).replaceAll(escape -> {
            if (escape.group(4) != null) {
                return Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(4), 16)));
            }
            return escape.group(1) != null ? "\n" : escape.group(2) != null ? " " : "/";
        });
        return DASH.matcher(unescaped).replaceAll("-").replaceAll("\\R", "\n").replaceAll("\\h", " ");
    }

    /** By its byte order mark or its zeros, else UTF-8 if it can be, else what Windows saves in. */
    public static Charset charset(byte[] content) {
        if (content.length > 1 && ((content[0] == (byte) 0xff && content[1] == (byte) 0xfe) || content[1] == 0)) {
            return content[0] == 0 ? StandardCharsets.UTF_16BE : StandardCharsets.UTF_16LE;
        }
        if (content.length > 1 && ((content[0] == (byte) 0xfe && content[1] == (byte) 0xff) || content[0] == 0)) {
            return StandardCharsets.UTF_16BE;
        }
        return ByteString.copyFrom(content).isValidUtf8() ? UTF_8 : Charset.forName("windows-1252");
    }
}
