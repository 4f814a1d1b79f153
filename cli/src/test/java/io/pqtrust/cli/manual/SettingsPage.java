package io.pqtrust.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;

/**
 * The services' settings. One is a component of a record with {@code @ConfigurationProperties} or a {@code PREFIX}, or
 * a parameter with {@code @Value}, and is described by its {@code @param}. One that is read by hand is a constant with
 * Javadoc, which holds a variable's name or is itself named {@code *_SETTING}.
 */
final class SettingsPage {
    private static final List<String> MODULES =
            List.of("libs/service-kit", "services/ca-service", "services/kex-service", "services/ledger-adapter");
    private static final Pattern MAY_DECLARE =
            Pattern.compile("@ConfigurationProperties\\(|@Value\\(| = \"(?i)pqtrust[._]");

    private record Setting(String property, String defaultValue, String meaning) {
        String variable() {
            return property.replaceAll("([a-z])([A-Z])", "$1_$2")
                    .replaceAll("[.-]", "_")
                    .toUpperCase(Locale.ROOT);
        }
    }

    private SettingsPage() {}

    static Markdown render(Path checkout) throws IOException {
        var page = new Markdown();
        for (String module : MODULES) {
            page.block("## "
                            + (module.startsWith("libs")
                                    ? "Every service"
                                    : Path.of(module).getFileName()))
                    .table("Variable", "Default", "Meaning");
            settingsIn(checkout.resolve(module + "/src/main/java")).forEach((variable, setting) -> {
                // A service may read a shared setting again, without describing it again.
                if (!page.toString().contains("| " + Markdown.code(variable) + " |")) {
                    String meaning = setting.meaning().replaceAll("\\.$", "");
                    assertThat(meaning).as("the @param of %s", variable).isNotEmpty();
                    page.row(
                            Markdown.code(variable),
                            Markdown.code(setting.defaultValue()),
                            meaning.substring(0, 1).toUpperCase(Locale.ROOT) + meaning.substring(1));
                }
            });
        }
        return page;
    }

    private static Map<String, Setting> settingsIn(Path directory) throws IOException {
        Map<String, Setting> settings = new TreeMap<>();
        try (Stream<Path> tree = Files.walk(directory)) {
            for (Path file : tree.filter(Files::isRegularFile).sorted().toList()) {
                if (MAY_DECLARE.matcher(Files.readString(file)).find()) {
                    JavaSource source = JavaSource.parse(file);
                    source.variables().stream()
                            .flatMap(variable -> setting(source, variable).stream())
                            .forEach(setting -> settings.merge(
                                    setting.variable(),
                                    setting,
                                    (a, b) -> a.meaning().isEmpty() ? b : a));
                }
            }
        }
        return settings;
    }

    private static Optional<Setting> setting(JavaSource source, VariableTree variable) {
        Tree owner = source.parent(variable);
        String name = variable.getName().toString();
        if (variable.getInitializer() instanceof LiteralTree literal && literal.getValue() instanceof String text) {
            return Optional.of(new Setting(text, "", source.comment(variable)))
                    .filter(constant -> !constant.meaning().isEmpty())
                    .filter(_ -> name.endsWith("_SETTING") || text.matches("PQTRUST_[A-Z_]+"));
        }
        String meaning = match("@param " + name + " (.*?)(?= @param|$)", source.comment(owner))
                .orElse("");
        Tree annotations = variable.getModifiers();
        Optional<Setting> injected = match("@Value\\(\"\\$\\{(pqtrust\\.[\\w.-]+)", annotations)
                .map(property ->
                        new Setting(property, match(":([^}]*)", annotations).orElse(""), meaning));
        if (injected.isPresent()
                || !(owner instanceof ClassTree record && record.getKind() == Tree.Kind.RECORD)
                || variable.getModifiers().getFlags().contains(Modifier.STATIC)
                || isGroup(variable, record)) {
            return injected;
        }
        String defaultValue = match("@DefaultValue\\(\"(.*)\"\\)", annotations).orElse("");
        return prefix(source, record).map(prefix -> new Setting(prefix + "." + name, defaultValue, meaning));
    }

    private static Optional<String> prefix(JavaSource source, ClassTree record) {
        return match("@ConfigurationProperties\\(\"(.*)\"\\)", record.getModifiers())
                .or(() -> match("String PREFIX = \"(pqtrust.*)\"", record))
                .or(() -> nestedPrefix(source, record));
    }

    /** A record inside a settings record is a group of settings, under the name of the component that holds it. */
    private static Optional<String> nestedPrefix(JavaSource source, ClassTree record) {
        if (!(source.parent(record) instanceof ClassTree outer)) {
            return Optional.empty();
        }
        return prefix(source, outer)
                .flatMap(prefix ->
                        match(record.getSimpleName() + " (\\w+);", outer).map(component -> prefix + "." + component));
    }

    private static boolean isGroup(VariableTree component, ClassTree record) {
        return record.getMembers().stream()
                .anyMatch(member -> member instanceof ClassTree nested
                        && nested.getKind() == Tree.Kind.RECORD
                        && nested.getSimpleName()
                                .contentEquals(component.getType().toString()));
    }

    private static Optional<String> match(String pattern, Object text) {
        return Pattern.compile(pattern)
                .matcher(text.toString())
                .results()
                .findFirst()
                .map(match -> match.group(1));
    }
}
