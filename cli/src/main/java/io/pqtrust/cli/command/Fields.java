package io.pqtrust.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Message;
import com.google.protobuf.ProtocolMessageEnum;
import com.google.protobuf.Timestamp;
import io.pqtrust.api.FieldText;
import io.pqtrust.api.Json;
import io.pqtrust.api.Timestamps;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** A JSON object under construction. The API's messages, enums and times are spelled as REST spells them. */
public final class Fields {
    private final Map<String, @Nullable Object> members = new LinkedHashMap<>();

    public static Fields of(String name, @Nullable Object value) {
        return new Fields().and(name, value);
    }

    public static <T> Fields of(String name, List<T> items, Function<T, Object> each) {
        return new Fields().and(name, items, each);
    }

    /** An {@link Optional} stands for its content, or for null. */
    public Fields and(String name, @Nullable Object value) {
        members.put(name, value instanceof Optional<?> optional ? optional.orElse(null) : value);
        return this;
    }

    public <T> Fields and(String name, List<T> items, Function<T, Object> each) {
        return and(name, items.stream().map(each).toList());
    }

    public Fields copy() {
        var copy = new Fields();
        copy.members.putAll(members);
        return copy;
    }

    /** A line for each value, under its name in JSON. */
    public List<String> lines() {
        List<String> lines = new ArrayList<>();
        members.forEach((name, member) -> {
            List<?> values = member instanceof List<?> list ? list : member == null ? List.of() : List.of(member);
            for (Object value : values) {
                if (value instanceof Fields nested) {
                    lines.add(name);
                    nested.lines().forEach(line -> lines.add("  " + line));
                } else {
                    lines.add("%-19s %s".formatted(name, value));
                }
            }
        });
        return lines;
    }

    /** Prints these, a message, a map, a list or a single value. Anything else is printed as its text. */
    public static String json(Object value) {
        var text = new StringWriter();
        try (JsonGenerator json = new JsonFactory().createGenerator(ObjectWriteContext.empty(), text)) {
            write(value, json);
        }
        return text.toString();
    }

    private static void write(@Nullable Object value, JsonGenerator json) {
        switch (value) {
            case null -> json.writeNull();
            case Boolean truth -> json.writeBoolean(truth);
            case Number number -> json.writeNumber(number.toString());
            case ProtocolMessageEnum choice -> json.writeString(FieldText.of(choice));
            case Timestamp time -> json.writeString(Timestamps.toInstant(time).toString());
            case Message message -> json.writeRawValue(new String(Json.print(message), UTF_8));
            case List<?> items -> {
                json.writeStartArray();
                items.forEach(item -> write(item, json));
                json.writeEndArray();
            }
            case Fields fields -> write(fields.members, json);
            case Map<?, ?> members -> {
                json.writeStartObject();
                members.forEach((name, member) -> write(member, json.writeName(name.toString())));
                json.writeEndObject();
            }
            default -> json.writeString(value.toString());
        }
    }
}
