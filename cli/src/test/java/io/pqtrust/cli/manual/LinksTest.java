package io.pqtrust.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every link in the manual leads to a file that exists, and to a heading that it has. */
class LinksTest {
    private static final Path CHECKOUT =
            Path.of(System.getProperty("pqtrust.checkout")).normalize();

    @Test
    void no_link_is_broken() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : manual()) {
            broken.addAll(brokenLinks(page));
        }
        for (String page : List.of("README.md", "CHANGELOG.md", "examples/README.md")) {
            broken.addAll(brokenLinks(CHECKOUT.resolve(page)));
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void the_index_lists_every_page() throws IOException {
        Path index = CHECKOUT.resolve("docs/README.md");

        assertThat(links(index).stream().map(index::resolveSibling))
                .containsAll(
                        manual().stream().filter(page -> !page.equals(index)).toList());
    }

    @Test
    void a_missing_file_and_a_missing_heading_are_both_found(@TempDir Path directory) throws IOException {
        Path page = Files.writeString(directory.resolve("a.md"), """
                # 1. The CA's `root`
                [good](a.md#1-the-cas-root) [no file](b.md) [no heading](#comment)
                ```sh
                # comment
                ```
                """);

        assertThat(brokenLinks(page)).containsExactly(page + ": b.md", page + ": #comment");
    }

    private static List<Path> manual() throws IOException {
        try (Stream<Path> files = Files.walk(CHECKOUT.resolve("docs"))) {
            return files.filter(file -> file.toString().endsWith(".md")).toList();
        }
    }

    private static List<String> brokenLinks(Path page) throws IOException {
        List<String> broken = new ArrayList<>();
        for (String link : links(page)) {
            String[] parts = link.split("#", 2);
            Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
            if (!Files.exists(target) || (parts.length == 2 && !anchors(target).contains(parts[1]))) {
                broken.add(page + ": " + link);
            }
        }
        return broken;
    }

    private static List<String> links(Path page) throws IOException {
        return find(page, "]\\((?!https?:)([^)\\s]+)\\)").toList();
    }

    /** The anchors that GitHub gives to the page's headings. */
    private static List<String> anchors(Path page) throws IOException {
        return find(page, "(?m)^#+ (.+)$")
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static Stream<String> find(Path page, String pattern) throws IOException {
        String withoutCode = Files.readString(page).replaceAll("(?ms)^```.*?^```", "");
        return Pattern.compile(pattern).matcher(withoutCode).results().map(match -> match.group(1));
    }
}
