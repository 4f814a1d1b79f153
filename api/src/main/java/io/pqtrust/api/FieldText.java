package io.pqtrust.api;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.ProtocolMessageEnum;
import com.google.protobuf.Timestamp;
import io.pqtrust.api.v1.RouteProto;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** How one value of a field is spelled, alike in JSON, in a path and in a query. */
public final class FieldText {
    private FieldText() {}

    /** An enum's value without its prefix, in lower case: {@code key-compromise}. */
    public static String of(EnumValueDescriptor value) {
        String first = value.getType().getValues().get(0).getName();
        int prefix = first.length() - "UNSPECIFIED".length();
        return value.getIndex() < 0
                ? "unspecified"
                : value.getName().substring(prefix).toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static String of(ProtocolMessageEnum value) {
        // A value from a later release has no descriptor.
        return value.toString().equals("UNRECOGNIZED") ? "unspecified" : of(value.getValueDescriptor());
    }

    /** Spells a value of a field that {@link #isText} or is a number. */
    public static String of(FieldDescriptor field, Object value) {
        return switch (field.getJavaType()) {
            case ENUM -> of((EnumValueDescriptor) value);
            case BYTE_STRING -> Base64.getEncoder().encodeToString(((ByteString) value).toByteArray());
            case MESSAGE -> Timestamps.toInstant((Timestamp) value).toString();
            case INT -> Integer.toUnsignedString((Integer) value);
            case LONG -> Long.toUnsignedString((Long) value);
            default -> value.toString();
        };
    }

    /** Whether JSON shows the field as a string. */
    public static boolean isText(FieldDescriptor field) {
        return switch (field.getJavaType()) {
            case STRING, ENUM, BYTE_STRING -> true;
            case MESSAGE -> field.getMessageType().equals(Timestamp.getDescriptor());
            default -> false;
        };
    }

    /** Reads one value of the field. */
    public static Object parse(FieldDescriptor field, String text) {
        try {
            return switch (field.getJavaType()) {
                case STRING -> text;
                case ENUM -> parse(field.getEnumType(), text).orElseThrow(IllegalArgumentException::new);
                case BYTE_STRING -> bytes(field, text);
                case MESSAGE -> time(text);
                case INT -> Math.toIntExact(natural(text));
                case LONG -> natural(text);
                case FLOAT -> Float.parseFloat(text);
                case DOUBLE -> Double.parseDouble(text);
                case BOOLEAN -> truth(text);
            };
        } catch (IllegalArgumentException | ArithmeticException | DateTimeParseException | ProblemException e) {
            throw mismatch(field);
        }
    }

    /** Finds an enum's value, whatever its case and punctuation. */
    public static Optional<EnumValueDescriptor> parse(EnumDescriptor type, String text) {
        String wanted = fold(text);
        return type.getValues().stream()
                .filter(value ->
                        fold(of(value)).equals(wanted) || fold(value.getName()).equals(wanted))
                .findFirst();
    }

    /** Every spelling of an enum. */
    public static List<String> choices(EnumDescriptor type) {
        return type.getValues().stream().map(FieldText::of).toList();
    }

    static ProblemException mismatch(FieldDescriptor field) {
        String expected = switch (field.getJavaType()) {
            case STRING -> "text";
            case ENUM -> "one of " + String.join(", ", choices(field.getEnumType()));
            case BYTE_STRING -> "base64 text";
            case MESSAGE -> isText(field) ? "a time such as 2027-01-31T12:00:00Z" : "an object";
            case INT -> "a whole number from 0 to " + Integer.MAX_VALUE;
            case LONG -> "a whole number from 0 to " + Long.MAX_VALUE;
            case FLOAT, DOUBLE -> "a number";
            case BOOLEAN -> "true or false";
        };
        return new ProblemException(
                ProblemCode.INVALID_REQUEST,
                field.getJsonName() + " must be " + (field.isRepeated() ? "a list, each item " : "") + expected);
    }

    private static ByteString bytes(FieldDescriptor field, String text) {
        try {
            return ByteString.copyFrom(
                    Base64.getDecoder().decode(text.replace('-', '+').replace('_', '/')));
        } catch (IllegalArgumentException e) {
            if (field.getOptions().getExtension(RouteProto.file)) {
                return ByteString.copyFromUtf8(text);
            }
            throw e;
        }
    }

    private static Timestamp time(String text) {
        Timestamp time = Timestamps.of(OffsetDateTime.parse(text).toInstant());
        Timestamps.toInstant(time);
        return time;
    }

    private static long natural(String text) {
        long number = Long.parseLong(text);
        if (number < 0) {
            throw new IllegalArgumentException("negative");
        }
        return number;
    }

    private static boolean truth(String text) {
        if (!text.equals("true") && !text.equals("false")) {
            throw new IllegalArgumentException("neither true nor false");
        }
        return text.equals("true");
    }

    private static String fold(String text) {
        return text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    }
}
