package io.pqtrust.cli.command;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a stack's {@code KEY=value} lines. Quotes and comments are removed as a shell would remove them, and nothing is expanded. */
public final class EnvFile {
    private static final Pattern SETTING = Pattern.compile("(?:export\\s+)?(\\w+)=(.*)");
    private static final Pattern QUOTED = Pattern.compile("'([^']*)'|\"([^\"]*)\"|\\\\(.)|\\s++#.*");

    private EnvFile() {}

    public static Map<String, String> read(Path file) {
        List<String> lines = InputFile.text(file).lines().map(String::strip).toList();
        Map<String, String> settings = new HashMap<>();
        for (int index = 0; index < lines.size(); index++) {
            String line = lines.get(index);
            Matcher setting = SETTING.matcher(line);
            if (setting.matches()) {
                settings.put(setting.group(1), QUOTED.matcher(setting.group(2)).replaceAll("$1$2$3"));
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                throw InputFile.unreadable(file, "line " + (index + 1) + " is not KEY=value");
            }
        }
        // The home is where this file is looked for, so the file cannot move it.
        settings.keySet().removeAll(List.of("HOME", "PQTRUST_HOME"));
        return settings;
    }
}
