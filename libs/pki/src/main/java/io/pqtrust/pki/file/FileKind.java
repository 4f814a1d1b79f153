package io.pqtrust.pki.file;

import java.util.Locale;

/** What a file, or one item in it, can be. */
public enum FileKind {
    CERTIFICATE("certificate"),
    REQUEST("request"),
    PRIVATE_KEY("private key"),
    PUBLIC_KEY("public key"),
    CRL("CRL"),
    TRUST_LIST("trust list");

    private final String noun;

    FileKind(String noun) {
        this.noun = noun;
    }

    /** The spelling in JSON, such as {@code private-key}. */
    public String type() {
        return noun.toLowerCase(Locale.ROOT).replace(' ', '-');
    }

    @Override
    public String toString() {
        return noun;
    }
}
