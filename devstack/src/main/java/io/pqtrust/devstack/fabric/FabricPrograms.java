package io.pqtrust.devstack.fabric;

import io.pqtrust.devstack.DevStackException;
import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.devstack.process.ChildSpec;
import io.pqtrust.devstack.process.Supervisor;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Fabric's own programs, and a way to run one to its end. */
final class FabricPrograms {
    private static final List<String> NAMES = List.of("peer", "orderer", "configtxgen", "cryptogen", "osnadmin");

    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    private final Map<String, Path> programs;
    private final Supervisor supervisor;
    private final Path workingDirectory;

    private final String tool;

    FabricPrograms(Map<String, Path> programs, Supervisor supervisor, Path workingDirectory) {
        this(programs, supervisor, workingDirectory, "fabric-setup");
    }

    private FabricPrograms(Map<String, Path> programs, Supervisor supervisor, Path workingDirectory, String tool) {
        this.tool = tool;
        this.programs = programs;
        this.supervisor = supervisor;
        this.workingDirectory = workingDirectory;
    }

    /** Looks in {@code FABRIC_BIN} if that is set, and only there; otherwise on {@code PATH}. */
    static Map<String, Path> find(Map<String, String> environment) {
        String bin = environment.getOrDefault("FABRIC_BIN", "");
        List<String> folders = bin.isBlank()
                ? Arrays.asList(environment.getOrDefault("PATH", "").split(File.pathSeparator, -1))
                : List.of(bin);
        Map<String, Path> found = NAMES.stream()
                .flatMap(name -> folders.stream()
                        .filter(folder -> !folder.isEmpty())
                        .map(folder -> Path.of(folder, name).toAbsolutePath())
                        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                        .limit(1))
                .collect(Collectors.toMap(file -> file.getFileName().toString(), Function.identity()));
        List<String> missing =
                NAMES.stream().filter(name -> !found.containsKey(name)).toList();
        if (!missing.isEmpty()) {
            throw new DevStackException("cannot find Fabric's " + String.join(", ", missing)
                    + (bin.isBlank() ? " on PATH" : " in " + bin + " (FABRIC_BIN)")
                    + "; unpack a Hyperledger Fabric 2.5 or 3.x release and set FABRIC_BIN to its bin folder,"
                    + " or use --ledger local");
        }
        return found;
    }

    /** The same programs with a log of their own, so that they can run beside the others. */
    FabricPrograms apart(String name) {
        return new FabricPrograms(programs, supervisor, workingDirectory, tool + "-" + name);
    }

    List<String> command(String program, Object... arguments) {
        List<String> command = new ArrayList<>();
        command.add(String.valueOf(programs.get(program)));
        Arrays.stream(arguments).map(Object::toString).forEach(command::add);
        return command;
    }

    /**
     * Returns what the program printed.
     *
     * @throws DevStackException quoting that, if it fails
     */
    String run(Map<String, String> environment, String program, Object... arguments) {
        Path log = supervisor.logs().resolve(tool + ".log");
        PrivateFiles.delete(log);
        supervisor.run(new ChildSpec(tool, command(program, arguments), environment, workingDirectory), TIMEOUT);
        return PrivateFiles.read(log);
    }
}
