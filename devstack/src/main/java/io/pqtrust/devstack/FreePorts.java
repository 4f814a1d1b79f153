package io.pqtrust.devstack;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds room on the loopback interface for a stack. */
public final class FreePorts {
    /** How many ports a stack may use, counting from its first. */
    public static final int RUN = 50;

    private static final int LOWEST = 10_000;
    // From here up the kernel hands ports to outgoing connections, which could take one between the check and its use.
    private static final int EPHEMERAL = 32_768;
    private static final Set<Integer> HANDED_OUT = new HashSet<>();

    private FreePorts() {}

    /** The first of {@value #RUN} consecutive free ports. One JVM never gets the same run twice. */
    public static synchronized int find() {
        List<Integer> candidates = IntStream.iterate(LOWEST, first -> first + RUN <= EPHEMERAL, first -> first + RUN)
                .boxed()
                .collect(Collectors.toList());
        // In random order, so that builds running side by side rarely choose alike.
        Collections.shuffle(candidates);
        for (int first : candidates) {
            if (IntStream.range(first, first + RUN).allMatch(FreePorts::isFree) && HANDED_OUT.add(first)) {
                return first;
            }
        }
        throw new DevStackException(
                "no " + RUN + " consecutive ports are free between " + LOWEST + " and " + EPHEMERAL);
    }

    /** Fails with a message for the user unless a server could listen on the port. */
    public static void require(int port, String purpose) {
        if (!isFree(port)) {
            throw new DevStackException("port " + port + ", needed for " + purpose
                    + ", is in use; stop what listens there, or choose other ports with --port");
        }
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), port));
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
