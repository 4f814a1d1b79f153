package io.pqtrust.client.internal.audit;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.CertificateId;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.record.Records;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/**
 * What one side of an audit says of one record. Facts with the same key are judged together.
 *
 * @param subject its name in a report
 * @param content equal on both sides unless it was altered
 * @param place its block and transaction, or why it was rejected
 * @param fault what is wrong with a row by itself, or empty
 * @param unlistedRoot the SHA-256 of the root that a row rests on, if that is neither anchored nor pinned; else empty
 */
public record Fact(
        String key, Side side, String subject, String content, String place, String fault, String unlistedRoot) {
    /** Who says it, and in which state. */
    enum Side {
        /** On the ledger, and so it must be in the database. */
        LEDGER,
        /** The same for a batch from before a restore, except that it may be gone whole. */
        LEDGER_OR_LOST,
        /** On the ledger, but newer than the database's reading or signed by another CA. */
        LEDGER_ALONE,
        STORED,
        STORED_PENDING,
        STORED_REJECTED,
        /** A leaf of a stored batch. */
        LEAF,
        /** A stored certificate that is filed under a batch. */
        FILED
    }

    /** An edited row can hold text of any length. */
    private static final int MAX_TEXT = 1000;

    public Fact {
        key = cut(key);
        subject = cut(subject);
        content = cut(content);
        place = cut(place);
        fault = cut(fault);
        unlistedRoot = cut(unlistedRoot);
    }

    Fact(String key, Side side, String subject, String content, String place, String fault) {
        this(key, side, subject, content, place, fault, "");
    }

    static String ref(CertificateId id) {
        return id.getSerial().isEmpty() ? "" : id.getSerial() + "/" + Records.hex(id.getIssuerKeyHash());
    }

    static String certificate(String serial) {
        return "certificate " + serial;
    }

    static String status(long sequence, String serial) {
        return "status " + sequence + " of " + certificate(serial);
    }

    static String batch(ByteString recordId) {
        return "digest batch " + Records.hex(recordId);
    }

    static String content(ByteString hash, Object... more) {
        return Records.hex(hash) + List.of(more);
    }

    static String place(long block, String transaction) {
        return "block " + block + ", transaction " + transaction;
    }

    /** Adds the outcome of a row's own check, which refuses or gives the key that answers for the row. */
    Fact checkedBy(Supplier<AuditedKeys.Key> check) {
        var root = new AtomicReference<>("");
        String found = Problems.refusal(() -> root.set(check.get().unlistedRoot()))
                .map(ProblemException::detail)
                .orElse("");
        return new Fact(key, side, subject, content, place, found, requireNonNull(root.get()));
    }

    static Fact read(DataInput in) throws IOException {
        return new Fact(
                in.readUTF(),
                Side.valueOf(in.readUTF()),
                in.readUTF(),
                in.readUTF(),
                in.readUTF(),
                in.readUTF(),
                in.readUTF());
    }

    void write(DataOutput out) throws IOException {
        for (String field : List.of(key, side.name(), subject, content, place, fault, unlistedRoot)) {
            out.writeUTF(field);
        }
    }

    private static String cut(String text) {
        return text.substring(0, Math.min(text.length(), MAX_TEXT));
    }
}
