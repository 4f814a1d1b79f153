package io.pqtrust.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.dist.Documents.Document;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DocumentsTest {
    private static final Path CHECKOUT =
            Path.of(System.getProperty("pqtrust.checkout")).normalize();
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:|#)([^)#\\s]+)");

    @TempDir
    Path checkout;

    @Test
    void the_archive_has_the_protos_and_the_examples_and_no_dead_link() throws IOException {
        List<Document> archive = Documents.in(CHECKOUT);

        assertThat(archive)
                .extracting(Document::name)
                .doesNotHaveDuplicates()
                .contains(
                        "proto/pqtrust/kex/v1/exchange.proto",
                        "proto/pqtrust/handshake/v1/handshake.proto",
                        "examples/clients/go/pqtrust/go.mod");
        assertThat(deadLinks(archive)).isEmpty();
    }

    @Test
    void a_link_to_a_proto_follows_it_and_a_link_to_what_stays_behind_is_dead() throws IOException {
        write("api/src/main/proto/a.proto", "");
        write("libs/A.java", "");
        write("docs/a.md", "[moved](../api/src/main/proto/a.proto) [left](../libs/A.java#top)");

        assertThat(deadLinks(Documents.in(checkout))).containsExactly("docs/a.md: ../libs/A.java");
    }

    @Test
    void what_the_examples_have_built_is_left_out() throws IOException {
        for (String name : List.of(
                "library/pom.xml",
                "library/target/library.jar",
                "python/__pycache__/wire.pyc",
                "clients/go/bin/protoc-gen-go",
                "clients/go/pqtrust/ca/v1/issuer.pb.go")) {
            write("examples/" + name, "");
        }

        assertThat(Documents.in(checkout)).extracting(Document::name).containsExactly("examples/library/pom.xml");
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(checkout.resolve(name).getParent());
        Files.writeString(checkout.resolve(name), text);
    }

    private static List<String> deadLinks(List<Document> archive) throws IOException {
        List<Path> files = archive.stream().map(file -> Path.of(file.name())).toList();
        List<String> dead = new ArrayList<>();
        for (Document page : archive) {
            if (page.name().endsWith(".md")) {
                LINK.matcher(new String(page.content(), UTF_8).replaceAll("(?ms)^```.*?^```", ""))
                        .results()
                        .map(link -> link.group(1))
                        .filter(link -> files.stream()
                                .noneMatch(file -> file.startsWith(Path.of(page.name())
                                        .resolveSibling(link)
                                        .normalize())))
                        .forEach(link -> dead.add(page.name() + ": " + link));
            }
        }
        return dead;
    }
}
