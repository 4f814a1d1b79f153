package io.pqtrust.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.pqtrust.client.Service;
import io.pqtrust.devstack.postgres.Database;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Everything that a stack has stored, sent or shown, by place. */
final class StackOutputs {
    private final Map<String, ByteArrayOutputStream> places = new TreeMap<>();

    StackOutputs(Stack stack) throws IOException {
        for (Service service : Service.values()) {
            addColumns(service, stack.database(service));
            for (String page : List.of("health", "prometheus")) {
                add(
                        service + " " + page,
                        stack.anonymous(service).get("/actuator/" + page).body().getBytes(UTF_8));
            }
        }
        for (ConsumerRecord<byte[], byte[]> record : new Kafka(stack).everything()) {
            String place = "topic " + record.topic();
            add(place, record.key());
            add(place, record.value());
            record.headers().forEach(header -> add(place, header.value()));
        }
        for (Path log : files(stack.running().logs(), ".*")) {
            add("log " + log.getFileName(), Files.readAllBytes(log));
        }
        // The local ledger's blocks are rows, and were read with the other columns.
        if (stack.isOnFabric()) {
            for (Path blocks : files(stack.dir().resolve("fabric"), "blockfile_\\d+")) {
                add("blocks " + stack.dir().relativize(blocks), Files.readAllBytes(blocks));
            }
        }
        ProcessHandle.current()
                .children()
                .forEach(child -> add(
                        "command lines", child.info().commandLine().orElse("").getBytes(UTF_8)));
    }

    static List<Path> files(Path dir, String namePattern) throws IOException {
        try (Stream<Path> files = Files.walk(dir)) {
            return files.filter(file -> Files.isRegularFile(file)
                            && file.getFileName().toString().matches(namePattern))
                    .toList();
        }
    }

    /** The names of what the search finds, for each place where it finds something. */
    Map<String, Set<String>> find(SecretScanner search) {
        Map<String, Set<String>> found = new TreeMap<>();
        places.forEach((place, content) -> found.put(place, search.in(content.toByteArray())));
        found.values().removeIf(Set::isEmpty);
        return found;
    }

    private void addColumns(Service service, Database database) {
        for (String table : Tables.names(database)) {
            for (Map<String, ByteString> row : Tables.rows(database, "SELECT * FROM " + table)) {
                row.forEach((column, value) -> add(service + " " + table + "." + column, value.toByteArray()));
            }
        }
    }

    private void add(String place, byte[] content) {
        if (content != null) {
            places.computeIfAbsent(place, _ -> new ByteArrayOutputStream()).writeBytes(content);
        }
    }
}
