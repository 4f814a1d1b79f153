package io.pqtrust.crypto;

import static java.util.stream.Collectors.joining;

import io.pqtrust.client.SettingsException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.ServiceConfigurationError;
import org.jspecify.annotations.Nullable;

/**
 * The engines that a setting leaves in use.
 *
 * @param absence why Bouncy Castle is the only one, if it is
 */
record EngineChoice(List<Engine> engines, String absence) {
    /** A service loader does not promise to move on after an error. */
    private static final int MOST_FAILURES = 8;

    static EngineChoice make(@Nullable String setting, Iterable<Engine> providers) {
        String wanted = setting == null ? "" : setting.strip().toLowerCase(Locale.ROOT);
        return switch (wanted) {
            case "", "auto" -> load(providers);
            case "native" -> load(providers).requireNative();
            case "bouncycastle" ->
                new EngineChoice(List.of(BouncyCastleEngine.INSTANCE), "PQTRUST_ENGINE or pqtrust.engine turns it off");
            default ->
                throw new SettingsException("PQTRUST_ENGINE or pqtrust.engine is '" + setting
                        + "'; set it to auto, native or bouncycastle");
        };
    }

    Engine of(Algorithm algorithm) {
        for (Engine engine : engines) {
            if (engine.supports(algorithm)) {
                return engine;
            }
        }
        return BouncyCastleEngine.INSTANCE;
    }

    String describe() {
        if (engines.size() == 1) {
            return "bouncycastle runs every algorithm; the native engine is not in use: " + absence;
        }
        return engines.subList(0, engines.size() - 1).stream()
                .map(engine -> engine.name() + " runs "
                        + Catalogue.all().stream()
                                .filter(algorithm -> of(algorithm).equals(engine))
                                .map(Algorithm::name)
                                .collect(joining(", ")))
                .collect(joining("; ", "", "; bouncycastle runs the rest"));
    }

    private EngineChoice requireNative() {
        if (engines.size() == 1) {
            throw new SettingsException("the native engine is required but unavailable: " + absence
                    + "; set PQTRUST_ENGINE to auto to run on Bouncy Castle");
        }
        return this;
    }

    private static EngineChoice load(Iterable<Engine> providers) {
        List<Engine> engines = new ArrayList<>();
        List<String> failures = new ArrayList<>();
        Iterator<Engine> remaining = providers.iterator();
        while (failures.size() < MOST_FAILURES) {
            try {
                if (!remaining.hasNext()) {
                    break;
                }
                engines.add(remaining.next());
            } catch (ServiceConfigurationError | LinkageError e) {
                failures.add(reason(e));
            }
        }
        engines.add(BouncyCastleEngine.INSTANCE);
        return new EngineChoice(
                List.copyOf(engines),
                failures.isEmpty()
                        ? "it is not on the class path"
                        : failures.stream().distinct().collect(joining("; ")));
    }

    private static String reason(Throwable failure) {
        Throwable cause = failure;
        // The loader's and the class initialiser's wrappers say nothing that their cause does not.
        while ((cause instanceof ServiceConfigurationError || cause instanceof ExceptionInInitializerError)
                && cause.getCause() != null) {
            cause = cause.getCause();
        }
        if (cause instanceof UnsupportedClassVersionError) {
            return "it needs a newer Java than " + Runtime.version().feature();
        }
        String message = cause.getMessage();
        return (message == null ? cause.toString() : message).replaceAll("\\s+", " ");
    }
}
