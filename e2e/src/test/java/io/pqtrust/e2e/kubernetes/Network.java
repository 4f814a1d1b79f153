package io.pqtrust.e2e.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Names, addresses and links inside the network namespace that {@code isolated/bin/java} made for this JVM. */
final class Network implements AutoCloseable {
    private static final String GATEWAY = "10.244.0.1";

    private final Path hosts;
    private final AtomicInteger addresses = new AtomicInteger(1);
    private final List<ServerSocket> listeners = new CopyOnWriteArrayList<>();

    Network() {
        String file = System.getenv("PQTRUST_ISOLATED_HOSTS");
        assertThat(file)
                .as("the mark of a network namespace of this test's own; run `.ci/run kubernetes`")
                .isNotNull();
        hosts = Path.of(file);
    }

    /** What both this JVM and the pods see as {@code /etc/hosts}. */
    Path hosts() {
        return hosts;
    }

    /** Makes a network namespace with a link to this one, and returns its address. */
    String link(String namespace) throws IOException {
        int number = addresses.incrementAndGet();
        String address = "10.244.0." + number;
        ip(List.of(), """
                netns add %1$s
                link add pod%2$d type veth peer name eth0 netns %1$s
                address add %3$s peer %4$s dev pod%2$d
                link set pod%2$d up
                """.formatted(namespace, number, GATEWAY, address));
        ip(List.of("-netns", namespace), """
                link set lo up
                address add %1$s peer %2$s dev eth0
                link set eth0 up
                route add default via %2$s
                """.formatted(address, GATEWAY));
        name(address, namespace);
        return address;
    }

    /** Makes the address this namespace's own, under that name. */
    void claim(String address, String name) throws IOException {
        CommandResult.run("ip", "address", "replace", address + "/32", "dev", "lo");
        name(address, name);
    }

    /** Lets pods reach a port on this namespace's loopback as if it were another machine's. */
    void publish(String host, int port, int loopbackPort) throws IOException {
        String address = "10.245.0." + addresses.incrementAndGet();
        claim(address, host);
        forward(address, port, loopbackPort);
    }

    void forward(String address, int port, int loopbackPort) throws IOException {
        balance(address, port, () -> List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), loopbackPort)));
    }

    /** Gives each new connection to the next of the targets, as kube-proxy does. */
    void balance(String address, int port, Supplier<List<InetSocketAddress>> targets) throws IOException {
        var listener = new ServerSocket(port, 0, InetAddress.ofLiteral(address));
        listeners.add(listener);
        Thread.startVirtualThread(() -> {
            try {
                for (int turn = 0; ; turn++) {
                    Socket client = listener.accept();
                    List<InetSocketAddress> ready = targets.get();
                    if (ready.isEmpty()) {
                        client.close();
                    } else {
                        InetSocketAddress target = ready.get(turn % ready.size());
                        Thread.startVirtualThread(() -> join(client, target));
                    }
                }
            } catch (IOException closed) {
                // The test is over.
            }
        });
    }

    @Override
    public void close() throws IOException {
        for (ServerSocket listener : listeners) {
            listener.close();
        }
    }

    private static void join(Socket client, InetSocketAddress target) {
        try (client;
                var server = new Socket(target.getAddress(), target.getPort())) {
            Thread.startVirtualThread(() -> copy(client, server));
            copy(server, client);
        } catch (IOException refused) {
            // The client sees its connection end.
        }
    }

    private static void copy(Socket from, Socket to) {
        try (to) {
            to.setTcpNoDelay(true);
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException broken) {
            // Closing the other end passes it on.
        }
    }

    private synchronized void name(String address, String name) throws IOException {
        Files.writeString(hosts, address + " " + name + "\n", StandardOpenOption.APPEND);
    }

    private static void ip(List<String> options, String commands) {
        CommandResult.attempt(Map.of(), commands, "ip", options, "-batch", "-").succeeded();
    }
}
