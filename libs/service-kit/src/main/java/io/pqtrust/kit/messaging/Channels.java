package io.pqtrust.kit.messaging;

import io.pqtrust.kit.StartupException;
import java.util.Arrays;
import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/** The ledger's channels that this service uses. */
@Component
public final class Channels {
    private static final int MAX = 16;
    private static final String ADVICE = "Set PQTRUST_CHANNELS to at most " + MAX + " channels, separated by commas.";

    private final List<String> names;

    /** @param setting the ledger's channels, separated by commas, at most 16. kex-service takes exactly one */
    public Channels(@Value("${pqtrust.channels:pqtrust}") String setting) {
        names = Arrays.stream(setting.split(",", -1))
                .map(String::strip)
                .distinct()
                .toList();
        for (String name : names) {
            if (!name.matches("[a-z][a-z0-9.-]{0,248}")) {
                throw new StartupException(
                        "'" + name
                                + "' is no channel's name: Fabric takes a lower-case letter, then letters, digits, dots and dashes.",
                        ADVICE);
            }
        }
        if (names.size() > MAX) {
            throw new StartupException(names.size() + " channels are too many.", ADVICE);
        }
    }

    public List<String> all() {
        return names;
    }

    public String first() {
        return names.getFirst();
    }
}
