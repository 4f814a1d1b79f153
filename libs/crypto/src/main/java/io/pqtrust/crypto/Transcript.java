package io.pqtrust.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;

/**
 * Fields joined so that no two lists give the same bytes: each follows its length, as four big-endian bytes. The
 * first field is always a label, which keeps bytes made for one purpose from serving another.
 */
public final class Transcript {
    private final ByteArrayOutputStream fields = new ByteArrayOutputStream();

    private Transcript() {}

    /** Starts with the label {@code "pqtrust " + purpose}. */
    public static Transcript of(String purpose) {
        return new Transcript().add("pqtrust " + purpose);
    }

    public Transcript add(byte[] field) {
        fields.writeBytes(
                ByteBuffer.allocate(Integer.BYTES).putInt(field.length).array());
        fields.writeBytes(field);
        return this;
    }

    /** Adds text, as UTF-8. */
    public Transcript add(String field) {
        return add(field.getBytes(UTF_8));
    }

    /** Adds a number, as eight big-endian bytes. */
    public Transcript add(long field) {
        return add(ByteBuffer.allocate(Long.BYTES).putLong(field).array());
    }

    public byte[] bytes() {
        return fields.toByteArray();
    }

    public byte[] hash() {
        return Sha256.of(bytes());
    }
}
