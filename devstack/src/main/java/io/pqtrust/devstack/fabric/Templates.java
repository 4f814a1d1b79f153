package io.pqtrust.devstack.fabric;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.devstack.PrivateFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes this package's resources to disk, with each {@code ${name}} replaced by a YAML scalar. */
final class Templates {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{(\\w+)}");

    private Templates() {}

    static void write(String resource, Path file, Map<String, ?> values) {
        PrivateFiles.write(file, PLACEHOLDER.matcher(read(resource)).replaceAll(placeholder -> {
            Object value = Objects.requireNonNull(values.get(placeholder.group(1)), placeholder.group(1));
            return Matcher.quoteReplacement(value instanceof Integer ? value.toString() : quote(value.toString()));
        }));
    }

    /** A string as both YAML and JSON read it. */
    static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        text.chars().forEach(c -> {
            if (c == '"' || c == '\\' || Character.isISOControl(c)) {
                quoted.append("\\u%04x".formatted(c));
            } else {
                quoted.append((char) c);
            }
        });
        return quoted.append('"').toString();
    }

    private static String read(String resource) {
        try (InputStream in = Objects.requireNonNull(Templates.class.getResourceAsStream(resource), resource)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
