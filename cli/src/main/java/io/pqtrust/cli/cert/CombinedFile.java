package io.pqtrust.cli.cert;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.pki.file.FileText;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A PEM file that holds a private key together with its certificates, as many servers want them. */
record CombinedFile(String text) {
    private static final Pattern CERTIFICATE =
            Pattern.compile("-----BEGIN ((?:X509 |TRUSTED )?CERTIFICATE)-----[A-Za-z0-9+/=\\s]++-----END \\1-----\\R?");

    static CombinedFile of(byte[] content) {
        return new CombinedFile(FileText.decode(content));
    }

    boolean hasCertificate() {
        return CERTIFICATE.matcher(text).find();
    }

    /** Puts the chain where the first certificate was, and drops the others. The rest, keys included, stays as it is. */
    byte[] with(String chain) {
        Matcher certificates = CERTIFICATE.matcher(text);
        var renewed = new StringBuilder();
        for (String next = chain; certificates.find(); next = "") {
            certificates.appendReplacement(renewed, Matcher.quoteReplacement(next));
        }
        return certificates.appendTail(renewed).toString().getBytes(UTF_8);
    }

    /** Leaves out the key. */
    @Override
    public String toString() {
        return "a key with its certificates";
    }
}
