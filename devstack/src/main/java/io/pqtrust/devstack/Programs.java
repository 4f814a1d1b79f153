package io.pqtrust.devstack;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Knows where pqtrust's programs are, and how to run one. */
public final class Programs {
    private static final String CHECKOUT = "pqtrust.checkout";
    private static final String INSTALLED = "pqtrust.programs";
    private static final String JAVA_OPTIONS = "PQTRUST_DEV_JAVA_OPTIONS";

    /** As in the images. With less inlining, the optimising compiler takes half the time from a new service. */
    private static final List<String> INLINING =
            List.of("-XX:FreqInlineSize=60", "-XX:InlineSmallCode=500", "-XX:MaxInlineLevel=6");

    private Programs() {}

    /** The jar of {@code ca-service}, {@code kex-service} or {@code ledger-adapter}. */
    public static Path service(String name) {
        return jar("services/" + name, name);
    }

    public static Path chaincode() {
        return jar("chaincode", "chaincode");
    }

    public static Path cli() {
        return jar("cli", "cli");
    }

    public static Path lab() {
        return jar("lab", "lab");
    }

    /** Stands in for the Gateway service of peers that lack one. For tests only. */
    public static Path gatewayBridge() {
        if (installed().isPresent()) {
            throw new DevStackException("this Fabric has no Gateway service; use 2.5 or later");
        }
        return jar("e2e/gateway-bridge", "gateway-bridge");
    }

    /** The command that runs a program's jar; see {@link #java}. */
    public static List<String> command(Path jar, int heapMegabytes) {
        return java(heapMegabytes, "-jar", jar.toString());
    }

    /**
     * A command for this JVM's own {@code java}, tuned to start quickly and stay small. {@code
     * PQTRUST_DEV_JAVA_OPTIONS} replaces that tuning, the heap limit included.
     */
    public static List<String> java(int heapMegabytes, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("--enable-native-access=ALL-UNNAMED");
        command.add("--sun-misc-unsafe-memory-access=allow");
        command.add("-XX:+ExitOnOutOfMemoryError");
        command.addAll(INLINING);
        command.addAll(tuning(heapMegabytes));
        command.addAll(List.of(arguments));
        return List.copyOf(command);
    }

    private static List<String> tuning(int heapMegabytes) {
        String override = System.getenv(JAVA_OPTIONS);
        if (override != null && !override.isBlank()) {
            return List.of(override.strip().split("\\s+"));
        }
        return List.of("-Xms64m", "-Xmx" + heapMegabytes + "m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");
    }

    /** Where a release archive has the programs, unless this runs from a checkout. */
    public static Optional<Path> installed() {
        return Optional.ofNullable(System.getProperty(INSTALLED)).map(Path::of);
    }

    private static Path jar(String module, String name) {
        return installed().map(programs -> installedJar(programs, name)).orElseGet(() -> builtJar(module, name));
    }

    private static Path installedJar(Path programs, String name) {
        Path jar = programs.resolve(name + ".jar").toAbsolutePath();
        if (!Files.isRegularFile(jar)) {
            throw new DevStackException(jar + " is missing; unpack the archive again");
        }
        return jar;
    }

    private static Path builtJar(String module, String name) {
        String checkout = System.getProperty(CHECKOUT);
        if (checkout == null) {
            throw new DevStackException("cannot find " + name + ": start through ./pqtrust, or set the system property "
                    + CHECKOUT + " to the source directory");
        }
        Path jar = Path.of(checkout, module, "target", name + ".jar").toAbsolutePath();
        if (!Files.isRegularFile(jar)) {
            throw new DevStackException(jar + " is missing; build it with `mvn package -DskipTests` in " + checkout);
        }
        return jar;
    }
}
