package io.pqtrust.compatibility;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The identifiers that the user documentation and the examples show. A release promises only those. */
record Manual(Set<String> identifiers) {
    /** Pages about the project's own code. */
    private static final Pattern FOR_CONTRIBUTORS = Pattern.compile(".*/(architecture|faults|fuzzing)\\.md");

    private static final Pattern MARKDOWN_CODE = Pattern.compile("(?s)```java(.*?)```|```.*?```|`([^`]+)`");
    private static final Pattern COMMENT_OR_STRING = Pattern.compile("(?s)\"[^\"\n]*\"|/\\*\\*.*?\\*/|//[^\n]*");
    private static final Pattern IDENTIFIER = Pattern.compile("\\w+");

    static Manual in(Path checkout) throws IOException {
        var code = new StringBuilder();
        try (Stream<Path> docs = Files.walk(checkout.resolve("docs"));
                Stream<Path> examples = Files.walk(checkout.resolve("examples"))) {
            for (Path file : Stream.concat(docs, examples).toList()) {
                String name = file.toString();
                if (name.endsWith(".java")) {
                    code.append(Files.readString(file));
                } else if (name.endsWith(".md")
                        && !FOR_CONTRIBUTORS.matcher(name).matches()) {
                    MARKDOWN_CODE
                            .matcher(Files.readString(file))
                            .results()
                            .flatMap(match -> Stream.of(match.group(1), match.group(2)))
                            .filter(text -> text != null)
                            .forEach(text -> code.append(text).append('\n'));
                }
            }
        }
        return new Manual(IDENTIFIER
                .matcher(COMMENT_OR_STRING.matcher(code).replaceAll(" "))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toSet()));
    }

    /** Keeps the lines that end in a name that is shown, such as {@code PQTRUST_HOME} or {@code identity.serial}. */
    Listing shown(Listing listing) {
        return listing.filter(
                line -> Stream.of(line.substring(line.lastIndexOf(' ') + 1).split("\\."))
                        .allMatch(this::shows));
    }

    boolean shows(String identifier) {
        return identifiers.contains(identifier);
    }
}
