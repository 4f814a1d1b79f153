package io.pqtrust.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.pqtrust.pki.record.CodeText;

/**
 * A fault that chance alone would not find. Its first five bytes are compared in a library, which is compiled for Java 17,
 * and its last four here, for Java 25. If Jazzer finds it, Jazzer sees into both.
 */
public final class Canary {
    private Canary() {}

    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length >= 9
                && CodeText.resembles(new String(input, 0, 5, ISO_8859_1))
                && input[5] == 's'
                && input[6] == 'i'
                && input[7] == 'n'
                && input[8] == 'g') {
            throw new AssertionError("the canary was found");
        }
    }
}
