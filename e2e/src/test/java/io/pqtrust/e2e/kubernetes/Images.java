package io.pqtrust.e2e.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Unpacks the archives that the profile {@code image-archives} has built. */
final class Images {
    /** @param config its entry point, environment, user and working directory */
    record Image(Path root, JsonNode config) {}

    private final Path dir;
    private final Map<String, Image> unpacked = new HashMap<>();

    Images(Path dir) {
        this.dir = dir;
    }

    /** The image of this name and tag, in whichever registry. */
    synchronized Image pull(String reference) throws IOException {
        String tagged = reference.replaceFirst("^registry\\.example\\.com/", "");
        if (!unpacked.containsKey(tagged)) {
            unpacked.put(tagged, unpack(tagged));
        }
        return unpacked.get(tagged);
    }

    private Image unpack(String tagged) throws IOException {
        String name = tagged.replaceAll(".*/|:.*", "");
        Path archive = Files.createDirectories(dir.resolve(name + "-archive"));
        Path root = Files.createDirectories(dir.resolve(name));
        CommandResult.run(
                "tar", "-xf", CommandResult.CHECKOUT.resolve("images/target/" + name + ".tar"), "-C", archive);
        JsonNode manifest =
                JsonMapper.shared().readTree(archive.resolve("manifest.json")).get(0);
        assertThat(manifest.path("RepoTags").get(0).asString()).isEqualTo(tagged);
        for (JsonNode layer : manifest.path("Layers")) {
            Path files = dir.resolve(layer.asString());
            if (!Files.exists(files)) {
                CommandResult.run(
                        "tar", "-xmzf", archive.resolve(layer.asString()), "-C", Files.createDirectory(files));
            }
            CommandResult.run("cp", "--archive", "--link", files + "/.", root);
        }
        JsonNode config = JsonMapper.shared()
                .readTree(archive.resolve(manifest.path("Config").asString()));
        CommandResult.run("rm", "-r", archive);
        return new Image(root, config.path("config"));
    }
}
