package io.pqtrust.pki.record;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import io.pqtrust.api.Formats;
import io.pqtrust.api.MessageLimits;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.crypto.Signer;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.VerdictCache;
import io.pqtrust.pki.x509.Certificate;

/** Why something is signed. Every signature outside X.509 covers its purpose, its version and the consortium's id. */
public enum Purpose {
    AUDIT_HEAD("audit head"),
    DIGEST_BATCH("digest batch"),
    RECEIPT("receipt"),
    TRUST_LIST("trust list", 2),
    STATUS("status"),
    HEARTBEAT("heartbeat"),
    ENVELOPE("envelope", 2),
    PREKEYS("prekey batch", 2),
    CONFIRMATION("confirmation"),
    HANDSHAKE("handshake"),
    RENEWAL("renewal"),
    SURRENDER("surrender"),
    DEVICE("device"),
    LOGIN("login", 2),
    ATTESTATION("attestation"),
    VAULT_CHANGE("vault change"),
    VAULT_QUERY("vault query"),
    INVITATION_KEY("invitation key"),
    CREDENTIAL("credential"),
    PRESENTATION("presentation"),
    VAULT_ERASURE("vault erasure");

    /** The first format version. A purpose keeps it until its format changes, so that earlier releases can read it. */
    public static final int VERSION = 1;

    /** The newest format version of any purpose. */
    static final int NEWEST_VERSION = 2;

    private final String label;
    private final int version;

    Purpose(String label) {
        this(label, VERSION);
    }

    Purpose(String label, int version) {
        this.label = label;
        this.version = version;
    }

    /** This purpose's newest format version. Every earlier one is read too. */
    public int version() {
        return version;
    }

    /** The bytes that are signed, in the newest version. */
    public byte[] message(String consortium, ByteString payload) {
        return message(version, consortium, payload);
    }

    public byte[] message(int formatVersion, String consortium, ByteString payload) {
        return Transcript.of(label)
                .add(formatVersion)
                .add(consortium)
                .add(payload.toByteArray())
                .bytes();
    }

    /** Signs in the newest version. */
    public Signed sign(String consortium, Message payload, Signer key) {
        return sign(version, consortium, payload, key);
    }

    public Signed sign(int formatVersion, String consortium, Message payload, Signer key) {
        ByteString bytes = payload.toByteString();
        return Signed.newBuilder()
                .setVersion(formatVersion)
                .setPayload(bytes)
                .setSignature(ByteString.copyFrom(key.sign(message(formatVersion, consortium, bytes))))
                .build();
    }

    /** Reads the payload, so that its signer can be found. It is unverified until {@link #verify} returns. */
    public <T extends Message> T peek(Signed signed, Parser<T> parser) {
        requireKnown(signed.getVersion());
        MessageLimits.requireFewFields(
                Records.parse(parser, ByteString.EMPTY, label).getDescriptorForType(), signed.getPayload());
        return Records.parse(parser, signed.getPayload(), label);
    }

    public void verify(String consortium, Signed signed, Certificate signer) {
        requireKnown(signed.getVersion());
        if (!VerdictCache.verifies(
                signer.publicKey(),
                message(signed.getVersion(), consortium, signed.getPayload()),
                signed.getSignature().toByteArray())) {
            throw new ProblemException(
                    ProblemCode.BAD_SIGNATURE,
                    "the " + label + "'s signature does not verify under " + signer + " in the consortium "
                            + consortium);
        }
    }

    public void requireKnown(int formatVersion) {
        if (formatVersion < VERSION || formatVersion > version) {
            throw new ProblemException(
                    ProblemCode.MALFORMED_RECORD,
                    Formats.isLater(formatVersion, version)
                            ? Formats.later("the " + label, formatVersion, version)
                            : "the " + label + " has no format version");
        }
    }
}
