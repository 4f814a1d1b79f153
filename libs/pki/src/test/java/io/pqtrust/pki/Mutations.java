package io.pqtrust.pki;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.pqtrust.crypto.Signer;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DLSequence;

/** Seeded damage to bytes and to messages. */
public final class Mutations {
    private static final long[] NUMBERS = {0, 1, 2, 3, 7, -1, Integer.MAX_VALUE, Long.MAX_VALUE, Long.MIN_VALUE};
    private static final List<String> TEXTS =
            List.of("", "0", "\0", "zz\n\033[2J", "٣", "f".repeat(41), "x".repeat(20_000));

    private Mutations() {}

    /** Changes, cuts, drops or inserts. Keys and signatures are most of the bytes, so it favours the structure. */
    public static byte[] of(byte[] original, Random random) {
        if (original.length == 0) {
            return new byte[] {(byte) random.nextInt()};
        }
        int at = switch (random.nextInt(3)) {
            case 0 -> random.nextInt(original.length);
            case 1 -> random.nextInt(Math.min(original.length, 250));
            // Where a certificate with an ML-DSA-65 signature has its extensions.
            default -> Math.floorMod(original.length - 3309 - random.nextInt(1, 250), original.length);
        };
        ByteString before = ByteString.copyFrom(original, 0, at);
        ByteString after = ByteString.copyFrom(original).substring(at + 1);
        ByteString changed = ByteString.copyFrom(new byte[] {
            (byte) (original[at] ^ (random.nextBoolean() ? 1 << random.nextInt(8) : random.nextInt(1, 256)))
        });
        ByteString damaged = switch (random.nextInt(12)) {
            case 0 -> before;
            case 1 -> before.concat(after);
            case 2 ->
                before.concat(changed).concat(ByteString.copyFrom(original).substring(at));
            default -> before.concat(changed).concat(after);
        };
        return damaged.toByteArray();
    }

    /** Gives an altered certificate a good signature. It stays as it is if it is no longer ASN.1. */
    public static byte[] signedAgain(byte[] certificate, Signer key) {
        try {
            ASN1Primitive signedPart =
                    ASN1Sequence.getInstance(certificate).getObjectAt(0).toASN1Primitive();
            ASN1Encodable[] frame = {
                signedPart, key.signatureIdentifier(), new DERBitString(key.sign(signedPart.getEncoded()))
            };
            return new DLSequence(frame).getEncoded();
        } catch (IOException | RuntimeException e) {
            return certificate;
        }
    }

    /** Clears, repeats or changes one field, at any depth. Rarely, the result equals the original. */
    public static <T extends Message> T of(T original, Random random) {
        Message.Builder builder = original.toBuilder();
        List<FieldDescriptor> fields = original.getDescriptorForType().getFields().stream()
                .filter(field -> field.getRealContainingOneof() == null || original.hasField(field))
                .toList();
        FieldDescriptor field = fields.get(random.nextInt(fields.size()));
        if (random.nextInt(8) == 0 || (field.isRepeated() && original.getRepeatedFieldCount(field) == 0)) {
            builder.clearField(field);
        } else if (field.isRepeated()) {
            int index = random.nextInt(original.getRepeatedFieldCount(field));
            Object item = original.getRepeatedField(field, index);
            if (random.nextInt(8) == 0) {
                builder.addRepeatedField(field, item);
            } else {
                builder.setRepeatedField(field, index, value(field, item, random));
            }
        } else {
            builder.setField(field, value(field, original.getField(field), random));
        }
        @SuppressWarnings("unchecked")
        T damaged = (T) builder.build();
        return damaged;
    }

    private static Object value(FieldDescriptor field, Object old, Random random) {
        long number = NUMBERS[random.nextInt(NUMBERS.length)];
        return switch (field.getJavaType()) {
            case MESSAGE -> of((Message) old, random);
            case BYTE_STRING -> ByteString.copyFrom(of(((ByteString) old).toByteArray(), random));
            case STRING -> TEXTS.get(random.nextInt(TEXTS.size()));
            case ENUM -> field.getEnumType().findValueByNumberCreatingIfUnknown((int) number);
            case BOOLEAN -> !(Boolean) old;
            case INT -> (int) number;
            case LONG -> number;
            case FLOAT -> (float) number;
            case DOUBLE -> (double) number;
        };
    }
}
