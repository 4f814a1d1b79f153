package io.pqtrust.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import io.pqtrust.cli.Pqtrust;
import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.devstack.RunningStack;
import io.pqtrust.lab.Lab;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The fields that the commands print with {@code --json}, found by running {@code json-commands.txt} against a stack. */
final class OutputListing {
    private static final Pattern LINE = Pattern.compile("(?:(\\w+) = )?(?:exit (\\d) )?([a-z -]+):(.*)");
    private static final Pattern REFERENCE = Pattern.compile("\\{(\\w+)(/[\\w/]+)?}");

    private final Path work;
    private final Map<String, String> environment;
    private final Map<String, JsonNode> results = new HashMap<>();
    private final Listing listing = new Listing();

    private OutputListing(RunningStack stack, Path work) {
        this.work = work;
        environment = new HashMap<>(stack.environment());
        environment.put("PQTRUST_HOME", work.resolve("home").toString());
        environment.put("CA_HEALTH_URL", stack.setting("PQTRUST_CA_METRICS_URL").replace("prometheus", "health"));
        environment.put("PQTRUST_KEY_PASSWORD", DataSet.PASSWORD);
        environment.put("PQTRUST_HOSTED_PASSWORD", DataSet.PASSWORD);
    }

    /** @param announcement what {@code pqtrust dev --json} printed once the stack was ready */
    static Listing run(RunningStack stack, String announcement, Path work) throws IOException {
        var commands = new OutputListing(stack, work);
        add("dev", JsonMapper.shared().readTree(announcement), commands.listing);
        Files.writeString(work.resolve("document"), "Any content");
        Files.writeString(work.resolve("staff.csv"), "subject\n\"CN=Erin,O=Bank A\"\n");
        assertAll(
                Files.readAllLines(Release.CHECKOUT.resolve("compatibility/src/test/resources/json-commands.txt"))
                        .stream()
                        .filter(line -> !line.isBlank() && !line.startsWith("#"))
                        .map(line -> () -> commands.run(line)));
        return commands.listing;
    }

    static void add(String command, JsonNode printed, Listing listing) {
        printed.properties().forEach(field -> {
            listing.offer(command + " prints " + field.getKey());
            field.getValue()
                    .propertyNames()
                    .forEach(inner -> listing.offer(command + " prints " + field.getKey() + "." + inner));
        });
    }

    private void run(String line) {
        Matcher parts = LINE.matcher(line);
        assertThat(parts.matches()).as(line).isTrue();
        List<String> arguments = new ArrayList<>(List.of("--json"));
        for (String word : (parts.group(3) + parts.group(4)).split(" ", -1)) {
            arguments.add(REFERENCE
                    .matcher(word.startsWith("@") ? work + "/" + word.substring(1) : word)
                    .replaceAll(
                            reference -> Matcher.quoteReplacement(valueOf(reference.group(1), reference.group(2)))));
        }
        var out = new StringWriter();
        var err = new StringWriter();
        int status = Pqtrust.runWithLab(new Lab(), arguments, environment, new PrintWriter(out), new PrintWriter(err));
        assertThat(status)
                .as("%s%n%s%s", line, out, err)
                .isEqualTo(parts.group(2) == null ? 0 : Integer.parseInt(parts.group(2)));
        JsonNode printed = JsonMapper.shared().readTree(out.toString());
        results.put(parts.group(1), printed);
        if (printed.has("token")) {
            PrivateFiles.write(work.resolve("token"), printed.get("token").asString());
        }
        add(parts.group(3), printed, listing);
    }

    private String valueOf(String name, String pointer) {
        return pointer == null
                ? environment.get(name)
                : results.get(name).requiredAt(pointer).asString();
    }
}
