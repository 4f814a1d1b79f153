package io.pqtrust.api;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;

/**
 * The JSON form of a message. It departs from protobuf's own mapping where that would surprise a REST user: enums are
 * short and lower case, 64-bit numbers are numbers, and a file may be given as its text.
 */
public final class Json {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    /** What to do with a field or an enum value that this release does not know. */
    public enum Unknown {
        /** For a server, where it is most likely a typing mistake. */
        REFUSE,
        /** For a client, which must keep working against a later server. */
        SKIP
    }

    private Json() {}

    /** Prints a message as UTF-8. */
    public static byte[] print(Message message) {
        return encode(message).toByteArray();
    }

    /** The same in pieces, which spares a long answer from being copied as it grows. */
    public static ByteString encode(Message message) {
        ByteString.Output bytes = ByteString.newOutput();
        try (JsonGenerator json = FACTORY.createGenerator(ObjectWriteContext.empty(), bytes)) {
            write(message, json);
        }
        return bytes.toByteString();
    }

    /** Sets the builder's fields from a JSON object. */
    public static void merge(byte[] text, Message.Builder builder, Unknown unknown) {
        try (JsonParser json = FACTORY.createParser(ObjectReadContext.empty(), text)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw new ProblemException(ProblemCode.INVALID_REQUEST, "the body must be a JSON object");
            }
            read(json, builder, unknown);
            if (json.nextToken() != null) {
                throw new ProblemException(ProblemCode.INVALID_REQUEST, "the body goes on after its JSON object");
            }
        } catch (JacksonException e) {
            // Jackson's message quotes the input, which may hold a password.
            String where = e.getLocation() == null
                    ? ""
                    : " at line %s, column %s"
                            .formatted(
                                    e.getLocation().getLineNr(), e.getLocation().getColumnNr());
            throw new ProblemException(ProblemCode.INVALID_REQUEST, "the body is not valid JSON" + where, e);
        }
    }

    /** Finds a field by its JSON name or its protobuf name. */
    public static Optional<FieldDescriptor> field(Descriptor type, String name) {
        return type.getFields().stream()
                .filter(field ->
                        field.getJsonName().equals(name) || field.getName().equals(name))
                .findFirst();
    }

    public static ProblemException unknownField(Descriptor type, String name) {
        return new ProblemException(
                ProblemCode.INVALID_REQUEST,
                "there is no field \"%s\"; the fields are %s"
                        .formatted(
                                name,
                                type.getFields().stream()
                                        .map(FieldDescriptor::getJsonName)
                                        .toList()));
    }

    private static void write(Message message, JsonGenerator json) {
        json.writeStartObject();
        for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
            if (field.isRepeated()) {
                json.writeName(field.getJsonName()).writeStartArray();
                ((List<?>) message.getField(field)).forEach(item -> writeValue(field, item, json));
                json.writeEndArray();
            } else if (!field.hasPresence() || message.hasField(field)) {
                writeValue(field, message.getField(field), json.writeName(field.getJsonName()));
            }
        }
        json.writeEndObject();
    }

    private static void writeValue(FieldDescriptor field, Object value, JsonGenerator json) {
        if (FieldText.isText(field)) {
            json.writeString(FieldText.of(field, value));
        } else if (value instanceof Message message) {
            write(message, json);
        } else if (value instanceof Boolean truth) {
            json.writeBoolean(truth);
        } else {
            json.writeNumber(FieldText.of(field, value));
        }
    }

    private static void read(JsonParser json, Message.Builder builder, Unknown unknown) {
        while (json.nextToken() == JsonToken.PROPERTY_NAME) {
            String name = json.currentName();
            JsonToken token = json.nextToken();
            Optional<FieldDescriptor> field = field(builder.getDescriptorForType(), name);
            if (field.isEmpty() && unknown == Unknown.REFUSE) {
                throw unknownField(builder.getDescriptorForType(), name);
            } else if (field.isEmpty() || token == JsonToken.VALUE_NULL) {
                json.skipChildren();
            } else if (!field.get().isRepeated()) {
                builder.setField(field.get(), readValue(json, builder, field.get(), unknown));
            } else if (token == JsonToken.START_ARRAY) {
                while (json.nextToken() != JsonToken.END_ARRAY) {
                    builder.addRepeatedField(field.get(), readValue(json, builder, field.get(), unknown));
                    if (unknown == Unknown.REFUSE) {
                        MessageLimits.requireFewItems(field.get(), builder.getRepeatedFieldCount(field.get()));
                    }
                }
            } else {
                throw FieldText.mismatch(field.get());
            }
        }
    }

    private static Object readValue(JsonParser json, Message.Builder parent, FieldDescriptor field, Unknown unknown) {
        JsonToken token = json.currentToken();
        if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE && !FieldText.isText(field)) {
            if (token != JsonToken.START_OBJECT) {
                throw FieldText.mismatch(field);
            }
            Message.Builder child = parent.newBuilderForField(field);
            read(json, child, unknown);
            return child.build();
        }
        if (FieldText.isText(field) ? token != JsonToken.VALUE_STRING : !token.isScalarValue()) {
            throw FieldText.mismatch(field);
        }
        if (unknown == Unknown.SKIP && field.getJavaType() == FieldDescriptor.JavaType.ENUM) {
            return FieldText.parse(field.getEnumType(), json.getString())
                    .orElse(field.getEnumType().getValues().get(0));
        }
        return FieldText.parse(field, json.getString());
    }
}
