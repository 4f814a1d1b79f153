package io.pqtrust.cli.contract;

import io.pqtrust.cli.command.InputFile;
import io.pqtrust.pki.file.FileText;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;

/** Reads a detached signature: its bytes, or their hex or base64 as any editor saves them. */
final class SignatureFile {
    private static final int SHORTEST_TEXT = 64;

    private SignatureFile() {}

    static byte[] read(Path file) {
        byte[] content = InputFile.read(file);
        if (content.length == 0) {
            throw InputFile.unreadable(file, "it is empty");
        }
        String text = FileText.decode(content).replaceAll("-----[A-Z ]+-----|[\\s\\x{a0}\\x00\\x{1a}]", "");
        if (text.length() < SHORTEST_TEXT || !text.matches("[\\w+/=-]++")) {
            return content;
        }
        try {
            return text.matches("\\p{XDigit}++")
                    ? HexFormat.of().parseHex(text)
                    : Base64.getDecoder().decode(text.replace('-', '+').replace('_', '/'));
        } catch (IllegalArgumentException e) {
            throw InputFile.unreadable(file, "it looks like hex or base64, but is cut short or damaged");
        }
    }
}
