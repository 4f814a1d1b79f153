package io.pqtrust.e2e.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A namespace's Secrets and ConfigMaps at one moment, and the environment and files that a pod gets from them. */
record NamespaceConfig(List<JsonNode> objects) {
    private static final String SECRET = "Secret";
    private static final String CONFIG_MAP = "ConfigMap";

    static NamespaceConfig read(ApiServer api, String namespace) {
        return new NamespaceConfig(api.list(namespace, "secrets,configmaps"));
    }

    Map<String, String> environment(JsonNode container) {
        Map<String, String> environment = new LinkedHashMap<>();
        for (JsonNode source : container.path("envFrom")) {
            environment.putAll(data(CONFIG_MAP, source.required("configMapRef")));
        }
        for (JsonNode variable : container.path("env")) {
            JsonNode reference = variable.at("/valueFrom/secretKeyRef");
            environment.put(
                    variable.path("name").asString(),
                    reference.isMissingNode()
                            ? variable.required("value").asString()
                            : value(data(SECRET, reference), reference));
        }
        return environment;
    }

    /** A volume's files, by path. */
    Map<String, String> files(JsonNode volume) {
        Map<String, String> files = new HashMap<>();
        for (JsonNode source : volume.has("projected") ? volume.at("/projected/sources") : List.of(volume)) {
            JsonNode reference = source.has("secret") ? source.get("secret") : source.required("configMap");
            Map<String, String> data = data(source.has("secret") ? SECRET : CONFIG_MAP, reference);
            if (!reference.has("items")) {
                files.putAll(data);
            } else if (!data.isEmpty()) {
                reference
                        .get("items")
                        .forEach(item -> files.put(item.path("path").asString(), value(data, item)));
            }
        }
        return files;
    }

    private static String value(Map<String, String> data, JsonNode reference) {
        return requireNonNull(data.get(reference.path("key").asString()), () -> "no such key: " + reference);
    }

    private Map<String, String> data(String kind, JsonNode reference) {
        JsonNode name = reference.has("secretName") ? reference.get("secretName") : reference.get("name");
        Map<String, String> data = new HashMap<>();
        objects.stream()
                .filter(object -> object.path("kind").asString().equals(kind)
                        && object.at("/metadata/name").equals(name))
                .forEach(object -> object.path("data")
                        .forEachEntry((key, value) -> data.put(
                                key,
                                kind.equals(SECRET)
                                        ? new String(Base64.getDecoder().decode(value.asString()), UTF_8)
                                        : value.asString())));
        assertThat(!data.isEmpty() || reference.path("optional").asBoolean(false))
                .as("the %s %s exists", kind, name)
                .isTrue();
        return data;
    }
}
