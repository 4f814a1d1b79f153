package io.pqtrust.e2e.kubernetes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.UUID;
import tools.jackson.databind.JsonNode;

/** A pod's volume, in a directory. */
record Volume(Path dir, JsonNode spec, int group) {
    /** Lays the files out behind links and swaps them in at once, as the kubelet does. */
    void fill(NamespaceConfig stored) throws IOException {
        Files.createDirectories(dir);
        if (spec.has("emptyDir")) {
            Files.setAttribute(dir, "unix:mode", 0777);
            return;
        }
        Map<String, String> files = stored.files(spec);
        Path version = Files.createDirectory(dir.resolve(".." + UUID.randomUUID()));
        for (var entry : files.entrySet()) {
            Path file = version.resolve(entry.getKey());
            Files.createDirectories(file.getParent());
            Files.writeString(file, entry.getValue());
            Files.setAttribute(file, "unix:gid", group);
            Files.setAttribute(file, "unix:mode", spec.findValue("defaultMode").asInt());
        }
        Path next = Files.createSymbolicLink(dir.resolve("..data_tmp"), version.getFileName());
        Files.move(next, dir.resolve("..data"), StandardCopyOption.ATOMIC_MOVE);
        for (String path : files.keySet()) {
            Path top = Path.of(path).getName(0);
            if (!Files.isSymbolicLink(dir.resolve(top))) {
                Files.createSymbolicLink(dir.resolve(top), Path.of("..data").resolve(top));
            }
        }
    }
}
