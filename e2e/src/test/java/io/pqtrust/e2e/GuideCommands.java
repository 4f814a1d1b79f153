package io.pqtrust.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * The commands under some headings of a guide, which a test runs in their order, and must run to the last. A command's
 * comment says who runs it: "on the phone" uses that device's wallet in place of {@code alice}.
 */
final class GuideCommands implements AutoCloseable {
    private static final Pattern WORD = Pattern.compile("'([^']*)'|\\S+");

    private final Deque<String> commands = new ArrayDeque<>();
    private final Map<String, String> words = new HashMap<>();
    private final Map<String, String> wallets = new HashMap<>();
    private final Stack stack;
    private final Path scratch;

    /** The user {@code alice} has this wallet on the laptop. Key files go into the scratch directory. */
    GuideCommands(Stack stack, Path scratch, String laptop, String guide, String... headings) throws IOException {
        this.stack = stack;
        this.scratch = scratch;
        wallets.put("laptop", laptop);
        String heading = "";
        for (String line : Files.readAllLines(Stack.CHECKOUT.resolve("docs/guides/" + guide))) {
            if (line.matches("#+ .*")) {
                heading = line.replaceFirst("#+ ", "");
            } else if (line.startsWith("pqtrust ") && List.of(headings).contains(heading)) {
                commands.add(line.substring("pqtrust ".length()));
            }
        }
        let("CN=Alice,O=Bank A", "CN=" + laptop + ",O=Bank A");
    }

    /** Has a word of the guide, such as {@code CODE}, stand for this value from now on. */
    GuideCommands let(String word, Object value) {
        words.put(word, value instanceof JsonNode node ? node.stringValue() : value.toString());
        return this;
    }

    /** The name of the wallet on a device, such as {@code phone}. */
    String wallet(String device) {
        return wallets.computeIfAbsent(device, _ -> stack.name(device.replace(' ', '-')));
    }

    /** Runs the next command, which must start so, and must succeed. */
    JsonNode run(String start) {
        assertThat(commands.peek()).as("the guide's next command").startsWith(start + " ");
        String[] line = commands.remove().split(" +# ", 2);
        Cli cli = stack.cli();
        if (line[1].startsWith("on the ")) {
            let("alice", wallet(line[1].replaceAll("^on the |,.*", "")));
            cli = cli.with("PQTRUST_TOKEN", "");
        }
        return cli.json(
                0,
                WORD.matcher(line[0])
                        .results()
                        .map(word -> word.group(1) == null ? word.group() : word.group(1))
                        .map(word -> word.endsWith(".key") ? scratch.resolve(word) : words.getOrDefault(word, word))
                        .toArray());
    }

    @Override
    public void close() {
        assertThat(commands).as("the guide's commands that were not run").isEmpty();
    }
}
