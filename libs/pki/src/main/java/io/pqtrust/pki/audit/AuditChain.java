package io.pqtrust.pki.audit;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.access.v1.AuditEntry;
import io.pqtrust.api.record.v1.AuditPosition;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.record.Records;
import java.util.HexFormat;

/**
 * A place in an audit log, from which to go on writing or checking it.
 *
 * @param hash that of the entry with this sequence, in hex
 */
public record AuditChain(long sequence, String hash) {
    /** Before the first entry. */
    public static final AuditChain START = new AuditChain(0, "00".repeat(Sha256.BYTES));

    private static final int VERSION = 1;

    public static AuditChain at(AuditEntry entry) {
        return new AuditChain(entry.getSequence(), entry.getHash());
    }

    public static AuditChain at(AuditPosition position) {
        return new AuditChain(position.getSequence(), Records.hex(position.getHash()));
    }

    public AuditPosition toProto() {
        return AuditPosition.newBuilder()
                .setSequence(sequence)
                .setHash(ByteString.fromHex(hash))
                .build();
    }

    /** The entry as it stands next in the log, with its sequence, version and hash. */
    public AuditEntry link(AuditEntry entry) {
        byte[] next = Transcript.of("audit entry")
                .add(VERSION)
                .add(hash)
                .add(sequence + 1)
                .add(entry.getTime().getSeconds())
                .add(entry.getTime().getNanos())
                .add(entry.getActor())
                .add(entry.getRole())
                .add(entry.getAction())
                .add(entry.getOutcome())
                .add(entry.getDetail())
                .hash();
        return entry.toBuilder()
                .setSequence(sequence + 1)
                .setVersion(VERSION)
                .setHash(HexFormat.of().formatHex(next))
                .build();
    }

    /** Moves on to the entry, and throws {@link ProblemException} unless it is the next and is intact. */
    public AuditChain follow(AuditEntry entry) {
        if (entry.getSequence() != sequence + 1) {
            throw broken("entry " + (sequence + 1) + " is missing");
        }
        if (entry.getVersion() != VERSION) {
            throw broken("entry " + entry.getSequence() + " has format version " + entry.getVersion()
                    + ", and this release reads " + VERSION);
        }
        if (!link(entry).getHash().equals(entry.getHash())) {
            throw broken("entry " + entry.getSequence() + " does not match its hash: it or the one before was altered");
        }
        return at(entry);
    }

    private static ProblemException broken(String detail) {
        return new ProblemException(ProblemCode.INVALID_CHAIN, detail);
    }
}
