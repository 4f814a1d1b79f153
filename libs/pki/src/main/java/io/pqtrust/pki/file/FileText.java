package io.pqtrust.pki.file;

import com.glaforge.i18n.io.CharsetToolkit;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Undoes what editors, mail programs and JSON do to text. */
public final class FileText {
    private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");
    private static final Pattern INVISIBLE = Pattern.compile("[\\x00\\x1a\\p{Cf}]");
    private static final Pattern DASH = Pattern.compile("[\\p{Pd}\\x{2212}]");
    private static final Pattern ESCAPE = Pattern.compile("\\\\{1,4}(?:([nr])|(t)|(/)|u(00[0-7]\\p{XDigit}))");

    private FileText() {}

    /** The text with plain dashes, spaces and line feeds. Dropping NULs also reads UTF-32, and UTF-16 that has no byte order mark. */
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

    /** The text without its byte order mark: UTF-16 if that mark says so, else UTF-8 if it is valid, else Windows-1252. */
    public static String decode(byte[] content) {
        // The library does not examine the last six bytes that it is given.
        Charset charset = new CharsetToolkit(Arrays.copyOf(content, content.length + 6), WINDOWS_1252).guessEncoding();
        return new String(content, charset).replaceFirst("^\ufeff", "");
    }
}
