package io.pqtrust.api;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.util.List;

/** What holds for every field of every request, whichever protocol brought it. A handler may have tighter rules. */
public final class MessageLimits {
    /** The longest subject fits even with every byte escaped. */
    public static final int MAX_CHARACTERS = 16_384;

    public static final int MAX_ITEMS = 1000;

    /** The envelope with the most recipients has a tenth of this. */
    public static final int MAX_FIELDS = 20_000;

    private MessageLimits() {}

    /** Refuses what is too long, and what PostgreSQL or JSON could not hold as it is. */
    public static void check(Message request) {
        request.getAllFields().forEach((field, value) -> {
            List<?> items = value instanceof List<?> list ? list : List.of(value);
            requireFewItems(field, items.size());
            items.forEach(item -> check(field, item));
        });
    }

    /**
     * Counts a message's fields before it is parsed, since a field of three bytes can take a hundred times that in
     * memory. What is malformed is left for the parser to refuse.
     */
    public static void requireFewFields(Descriptor type, ByteString encoded) {
        // A field takes at least a byte.
        if (encoded.size() <= MAX_FIELDS) {
            return;
        }
        try {
            count(type, encoded.newCodedInput(), 0);
        } catch (IOException malformed) {
            // The parser gets no further than this did.
        }
    }

    static void requireFewItems(FieldDescriptor field, int items) {
        if (items > MAX_ITEMS) {
            throw invalid(field, "may have at most " + MAX_ITEMS + " items");
        }
    }

    private static void check(FieldDescriptor field, Object value) {
        if (value instanceof String text) {
            checkText(field, text);
        } else if (value instanceof Timestamp time) {
            if (!Timestamps.isInRange(time)) {
                throw invalid(field, "must lie in the years 1970 to 9999");
            }
        } else if (value instanceof Message nested) {
            check(nested);
        } else if (value instanceof Number number && number.longValue() < 0) {
            // Java reads the upper half of an unsigned range as negative.
            throw FieldText.mismatch(field);
        }
    }

    private static void checkText(FieldDescriptor field, String text) {
        if (text.codePointCount(0, text.length()) > MAX_CHARACTERS) {
            throw invalid(field, "may have at most " + MAX_CHARACTERS + " characters");
        } else if (text.indexOf(0) >= 0) {
            throw invalid(field, "holds the character zero");
        } else if (text.codePoints().anyMatch(next -> Character.getType(next) == Character.SURROGATE)) {
            throw invalid(field, "holds half of a surrogate pair");
        }
    }

    private static int count(Descriptor type, CodedInputStream input, int before) throws IOException {
        int fields = before;
        // Skipping a group whole would leave its fields uncounted. Those inside are all unknown, whatever their number.
        int groups = 0;
        for (int tag = input.readTag(); tag != 0; tag = input.readTag()) {
            if (++fields > MAX_FIELDS) {
                throw new ProblemException(
                        ProblemCode.TOO_LARGE, "a message may have at most " + MAX_FIELDS + " fields in all");
            }
            FieldDescriptor field = groups > 0 ? null : type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
            int kind = WireFormat.getTagWireType(tag);
            if (kind == WireFormat.WIRETYPE_START_GROUP) {
                groups++;
            } else if (kind == WireFormat.WIRETYPE_END_GROUP) {
                groups--;
            } else if (kind == WireFormat.WIRETYPE_LENGTH_DELIMITED
                    && field != null
                    && field.getType() == FieldDescriptor.Type.MESSAGE) {
                int outer = input.pushLimit(input.readRawVarint32());
                fields = count(field.getMessageType(), input, fields);
                input.popLimit(outer);
            } else {
                input.skipField(tag);
            }
        }
        return fields;
    }

    private static ProblemException invalid(FieldDescriptor field, String fault) {
        return new ProblemException(ProblemCode.INVALID_REQUEST, field.getJsonName() + " " + fault);
    }
}
