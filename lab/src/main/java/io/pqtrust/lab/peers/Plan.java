package io.pqtrust.lab.peers;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What to compare, and for how long.
 *
 * @param profiles pqtrust's; the first is reported as {@code pqtrust}, and another as {@code pqtrust-PROFILE}
 * @param warmUp of pqtrust's first profile. The others, and programs that compile nothing, get a quarter of it
 * @param stack the directory of a running stack, in place of a temporary one
 */
record Plan(
        List<ClassicalCa> peers,
        List<String> profiles,
        boolean floor,
        int clients,
        int rounds,
        Duration round,
        Duration warmUp,
        SearchPath path,
        Optional<Path> stack,
        String javaOptions) {}
