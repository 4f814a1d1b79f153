package io.pqtrust.pki.record;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import com.google.protobuf.UnknownFieldSet;
import io.pqtrust.api.Formats;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.SignedTrustList;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.x509.Name;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The limits, ids and parsing that all kinds of ledger record share. */
public final class Records {
    /** The largest record. With its framing it fits a Kafka message and a Fabric transaction at their defaults. */
    public static final int MAX_BYTES = 900_000;

    /** The format of the unsigned values that the contracts and the local ledger store. */
    public static final int VERSION = 1;

    private static final Map<Descriptor, Optional<FieldDescriptor>> VERSION_FIELDS = new ConcurrentHashMap<>();

    private Records() {}

    /** Names a record by its signed content alone, so that wrapping it differently does not make it another. */
    public static ByteString id(LedgerRecord record) {
        ByteString content = switch (record.getKindCase()) {
            case TRUST_LIST -> record.getTrustList().getPayload();
            case CERTIFICATE -> record.getCertificate().getDer();
            case STATUS -> record.getStatus().getPayload();
            case DIGEST_BATCH -> record.getDigestBatch().getPayload();
            case AUDIT_HEAD -> record.getAuditHead().getPayload();
            case HEARTBEAT -> record.getHeartbeat().getPayload();
            case ENVELOPE -> record.getEnvelope().getPayload();
            case PREKEYS -> record.getPrekeys().getPayload();
            case CONFIRMATION -> record.getConfirmation().getPayload();
            case KIND_NOT_SET -> record.toByteString();
        };
        return hash(
                Transcript.of("record id").add(record.getKindCase().getNumber()).add(content.toByteArray()));
    }

    public static void requireFits(LedgerRecord record) {
        if (record.getSerializedSize() > MAX_BYTES) {
            throw new ProblemException(
                    ProblemCode.TOO_LARGE,
                    "a record may have %s bytes, and this one has %s".formatted(MAX_BYTES, record.getSerializedSize()));
        }
    }

    /** Refuses a certificate that could not be anchored, so that it is never signed. */
    public static void requireCertificateFits(Algorithm key, Algorithm signer) {
        // Two names of the largest size, and room for the extensions and the record's links.
        int size = key.publicKeyBytes() + signer.outputBytes() + 3 * Name.MAX_BYTES;
        if (size > MAX_BYTES) {
            throw new ProblemException(
                    ProblemCode.TOO_LARGE,
                    "a certificate for " + key + " needs up to " + size + " bytes, and a record may have " + MAX_BYTES
                            + ", so that it fits a Kafka message and a block; choose a smaller parameter set");
        }
    }

    public static <T extends Message> T parse(Parser<T> parser, ByteString bytes, String what) {
        try {
            return parser.parseFrom(bytes);
        } catch (InvalidProtocolBufferException e) {
            throw new ProblemException(ProblemCode.MALFORMED_RECORD, "the " + what + " is not well-formed", e);
        }
    }

    /**
     * Reads a message that this program stored itself. Damage or a later format is an internal error, not a refusal: a
     * refusal would reject a record permanently, while an error lasts only until the upgrade.
     */
    public static <T extends Message> T stored(Parser<T> parser, byte[] bytes) {
        try {
            return requireKnown(parser.parseFrom(bytes));
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalStateException("a stored record is damaged", e);
        }
    }

    private static <T extends Message> T requireKnown(T stored) {
        FieldDescriptor field = VERSION_FIELDS
                .computeIfAbsent(
                        stored.getDescriptorForType(), type -> Optional.ofNullable(type.findFieldByName("version")))
                .orElse(null);
        int known = stored instanceof Signed || stored instanceof SignedTrustList ? Purpose.NEWEST_VERSION : VERSION;
        if (field != null && stored.getField(field) instanceof Integer version && Formats.isLater(version, known)) {
            throw new IllegalStateException(
                    Formats.later("a stored " + stored.getDescriptorForType().getName(), version, known));
        }
        return stored;
    }

    public static String hex(ByteString bytes) {
        return HexFormat.of().formatHex(bytes.toByteArray());
    }

    /** Whether a user signs this kind of record, and not a CA or the governors. */
    public static boolean isSignedByUser(LedgerRecord record) {
        return record.hasEnvelope() || record.hasPrekeys() || record.hasConfirmation();
    }

    /** No signature covers an unknown field outside the payload, so anyone could have added it. */
    public static Signed bare(Signed signed) {
        return signed.toBuilder()
                .setUnknownFields(UnknownFieldSet.getDefaultInstance())
                .build();
    }

    /** Refuses a record that breaks a rule of its format. */
    public static void require(boolean holds, String rule) {
        if (!holds) {
            throw new ProblemException(ProblemCode.MALFORMED_RECORD, rule);
        }
    }

    /** The transcript's hash, as a message holds it. */
    public static ByteString hash(Transcript transcript) {
        return ByteString.copyFrom(transcript.hash());
    }
}
