package io.pqtrust.devstack;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds a range of free loopback ports for a stack. */
public final class FreePorts {
    /** How many ports a stack may use, counting from its first. */
    public static final int RUN = 50;

    private static final int LOWEST = 10_000;
    // From here up the kernel hands ports to outgoing connections, which could take one between the check and its use.
    private static final int EPHEMERAL = 32_768;
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
    private static final List<DatagramSocket> RESERVATIONS = new ArrayList<>();

    private FreePorts() {}

    /** The first of {@value #RUN} consecutive free ports. No caller, in any process, gets them again until this JVM ends. */
    public static synchronized int find() {
        List<Integer> candidates = IntStream.iterate(LOWEST, first -> first + RUN <= EPHEMERAL, first -> first + RUN)
                .boxed()
                .collect(Collectors.toList());
        // In random order, so that the ports of a stack that has just ended are rarely the next one's.
        Collections.shuffle(candidates);
        for (int first : candidates) {
            if (reserve(first) && IntStream.range(first, first + RUN).allMatch(FreePorts::isFree)) {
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

    /** The UDP port of the same number serves as a lock between processes, and leaves the TCP port free. */
    private static boolean reserve(int port) {
        try {
            return RESERVATIONS.add(new DatagramSocket(port, LOOPBACK));
        } catch (IOException e) {
            return false;
        }
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(LOOPBACK, port));
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
