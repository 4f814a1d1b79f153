package io.pqtrust.kit.limit;

import io.pqtrust.kit.StartupException;
import java.net.InetAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.catalina.util.NetMask;
import org.springframework.stereotype.Component;

/** Finds the address under which a call is rate-limited. X-Forwarded-For is believed only from a configured proxy. */
@Component
public final class ClientAddresses {
    public static final String FORWARDED_FOR = "x-forwarded-for";

    /** One subscriber has a whole /64 of IPv6. */
    private static final int NETWORK_BYTES = 8;

    private final List<NetMask> proxies;

    ClientAddresses(LimitSettings settings) {
        proxies = settings.proxies().stream().map(ClientAddresses::range).toList();
    }

    /**
     * Each proxy appends its peer to the header. Entries before the last trusted proxy may be forged by the caller.
     */
    public String of(InetAddress peer, Supplier<List<String>> forwardedFor) {
        InetAddress caller = peer;
        if (isProxy(peer)) {
            for (String hop :
                    List.of(String.join(",", forwardedFor.get()).split(",", -1)).reversed()) {
                Optional<InetAddress> earlier = literal(hop.strip());
                caller = earlier.orElse(caller);
                if (earlier.isEmpty() || !isProxy(caller)) {
                    break;
                }
            }
        }
        return network(caller);
    }

    /** What counts as one address. */
    public static String network(InetAddress address) {
        byte[] bytes = address.getAddress();
        return HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, NETWORK_BYTES));
    }

    private boolean isProxy(InetAddress address) {
        return proxies.stream().anyMatch(range -> range.matches(address));
    }

    /** Looks up no name. Some proxies add the port. */
    private static Optional<InetAddress> literal(String text) {
        try {
            return Optional.of(InetAddress.ofLiteral(text.replaceFirst("^(\\[.*]|[0-9.]+):[0-9]+$", "$1")));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static NetMask range(String text) {
        try {
            // NetMask would look a name up.
            var _ = InetAddress.ofLiteral(text.split("/", 2)[0]);
            return new NetMask(text);
        } catch (IllegalArgumentException e) {
            throw new StartupException(
                    "The proxy \"" + text + "\" is no address or range.",
                    "Set PQTRUST_LIMIT_PROXIES like 10.0.4.0/24,10.0.9.7.");
        }
    }
}
