package io.pqtrust.pki.x509;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Asn1Limits;
import io.pqtrust.crypto.CryptoException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1Object;

/** Reads and writes ASN.1, with one kind of failure. */
final class Der {
    private Der() {}

    /** Sets keep the order they were read in, so that what another tool signed encodes to the same bytes. */
    static byte[] of(ASN1Object value) {
        try {
            var out = new Output();
            value.encodeTo(out, ASN1Encoding.DL);
            return out.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Puts a one-byte tag and a length before contents that are encoded already. */
    static byte[] tagged(int tag, byte[]... contents) {
        int length = 0;
        for (byte[] part : contents) {
            length += part.length;
        }
        int lengthBytes = length < 0x80 ? 0 : Integer.BYTES - Integer.numberOfLeadingZeros(length) / Byte.SIZE;
        ByteBuffer out = ByteBuffer.allocate(2 + lengthBytes + length);
        out.put((byte) tag).put((byte) (lengthBytes == 0 ? length : 0x80 | lengthBytes));
        for (int i = lengthBytes - 1; i >= 0; i--) {
            out.put((byte) (length >> (i * Byte.SIZE)));
        }
        for (byte[] part : contents) {
            out.put(part);
        }
        return out.array();
    }

    /** Cuts a definite-length element into those directly inside it, without parsing or copying them. */
    static Stream<ByteString> children(ByteString element) {
        ByteString content = content(element);
        return Stream.iterate(content, rest -> !rest.isEmpty(), rest -> rest.substring(size(rest)))
                .map(rest -> rest.substring(0, size(rest)));
    }

    /** What follows the header, whose length must be that of the bytes. */
    static ByteString content(ByteString element) {
        if (size(element) != element.size()) {
            throw new IllegalArgumentException("something follows an element");
        }
        return element.substring(headerSize(element));
    }

    /** The size of the element that these bytes start with, by its header. */
    static int size(ByteString bytes) {
        int header = headerSize(bytes);
        long length = header == 2 ? bytes.byteAt(1) : 0;
        for (int at = 2; at < header; at++) {
            length = length << Byte.SIZE | (bytes.byteAt(at) & 0xff);
        }
        return Math.toIntExact(header + length);
    }

    private static int headerSize(ByteString bytes) {
        int form = bytes.byteAt(1) & 0xff;
        if (form == 0x80 || form > 0x80 + Integer.BYTES) {
            throw new IllegalArgumentException("a length is not DER");
        }
        return 2 + Math.max(0, form - 0x80);
    }

    /** Reads an encoding from outside, once it is known to be within {@link Asn1Limits}. */
    static <T> T decoding(String what, byte[] der, Function<byte[], T> reader) {
        Asn1Limits.breachIn(der).ifPresent(breach -> {
            throw malformed(what, breach);
        });
        return reading(what, () -> reader.apply(der));
    }

    static ProblemException malformed(String what, String fault) {
        return new ProblemException(ProblemCode.MALFORMED_FILE, "the " + what + " " + fault);
    }

    /** Bouncy Castle reports a malformed structure by almost any unchecked exception. */
    static <T> T reading(String what, Callable<T> reader) {
        try {
            return reader.call();
        } catch (ProblemException | CryptoException e) {
            throw e;
        } catch (Exception e) {
            throw new ProblemException(ProblemCode.MALFORMED_FILE, "the " + what + " is not well-formed", e);
        }
    }

    /** An encoder writes most bytes singly, and the JDK's stream takes a lock for each. */
    @SuppressWarnings("UnsynchronizedOverridesSynchronized")
    private static final class Output extends ByteArrayOutputStream {
        Output() {
            super(256);
        }

        @Override
        public void write(int value) {
            reserve(1);
            buf[count++] = (byte) value;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            reserve(length);
            System.arraycopy(bytes, offset, buf, count, length);
            count += length;
        }

        /** Leaves room after a large key for the extensions that follow it. */
        private void reserve(int length) {
            if (length > buf.length - count) {
                buf = Arrays.copyOf(buf, Math.max(2 * buf.length, count + length + 256));
            }
        }
    }
}
