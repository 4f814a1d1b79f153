package io.pqtrust.dist;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the archive takes from the sources. The {@code .proto} files of both modules go under one {@code proto}. */
final class Documents {
    private static final List<String> ROOTS = List.of(
            "README.md",
            "CHANGELOG.md",
            "CONTRIBUTING.md",
            "LICENSE",
            "api/src/main/proto",
            "client/src/main/proto",
            "docs",
            "examples",
            "helm",
            "k8s");
    private static final Pattern PROTOS = Pattern.compile("\\b(api|client)/src/main/proto\\b");

    /** It describes the checkout, so its paths stay as they are. */
    private static final String FOR_CONTRIBUTORS = "CONTRIBUTING.md";

    /** What building or running an example leaves behind. */
    private static final Pattern BUILT = Pattern.compile(
            "examples/(.*/)?(target|__pycache__|\\.[^/]+)/.*|examples/clients/(go/(bin|ca|pqtrust/\\w+)|python/pqtrust)/.*");

    /** A file, and its name in the archive. */
    record Document(String name, Path source) {
        byte[] content() throws IOException {
            return name.endsWith(".md") && !name.equals(FOR_CONTRIBUTORS)
                    ? moved(Files.readString(source)).getBytes(UTF_8)
                    : Files.readAllBytes(source);
        }
    }

    private Documents() {}

    static List<Document> in(Path checkout) throws IOException {
        List<Document> documents = new ArrayList<>();
        for (Path root :
                ROOTS.stream().map(checkout::resolve).filter(Files::exists).toList()) {
            try (Stream<Path> tree = Files.walk(root)) {
                tree.filter(Files::isRegularFile)
                        .sorted()
                        .map(file ->
                                new Document(moved(checkout.relativize(file).toString()), file))
                        .filter(document -> !BUILT.matcher(document.name()).matches())
                        .forEach(documents::add);
            }
        }
        return documents;
    }

    private static String moved(String paths) {
        return PROTOS.matcher(paths).replaceAll("proto");
    }
}
