package io.pqtrust.lab.result;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.pqtrust.api.Formats;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.InputFile;
import java.nio.file.Path;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Results as JSON. */
public final class ResultJson {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .changeDefaultNullHandling(_ -> JsonSetter.Value.forValueNulls(Nulls.FAIL))
            // Energy alone may be absent.
            .withConfigOverride(Double.class, type -> type.setNullHandling(JsonSetter.Value.forValueNulls(Nulls.SET)))
            .build();

    private ResultJson() {}

    /** On one line. */
    public static String write(Object value) {
        return MAPPER.writeValueAsString(value);
    }

    public static <T> T parse(String json, Class<T> type) {
        return MAPPER.readValue(json, type);
    }

    public static Results read(Path file) {
        try {
            JsonNode tree = MAPPER.readTree(InputFile.text(file));
            if (!tree.has("sections") || !tree.path("version").isInt()) {
                throw InputFile.unreadable(
                        file,
                        "it does not hold the lab's results; make them with `pqtrust lab primitives --save FILE`");
            }
            int version = tree.path("version").intValue();
            if (Formats.isLater(version, Results.VERSION)) {
                throw InputFile.unreadable(file, Formats.later("it", version, Results.VERSION));
            }
            return MAPPER.treeToValue(tree, Results.class);
        } catch (JacksonException e) {
            throw InputFile.unreadable(file, "it is not the JSON that --save writes: " + e.getOriginalMessage());
        }
    }

    /** The same JSON, as the command line prints it. */
    public static Fields fields(Results results) {
        var fields = new Fields();
        Map<?, ?> members = MAPPER.convertValue(results, Map.class);
        members.forEach((name, member) -> fields.and(name.toString(), member));
        return fields;
    }
}
