package io.pqtrust.kex.login;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.kit.StartupException;
import io.pqtrust.kit.tls.PublicUrls;
import io.pqtrust.pki.record.LoginProof;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/**
 * The URLs at which clients reach this service. A login signs the URL that its client connected to, so a login for any
 * other URL was relayed. Request headers are ignored, since a relay controls them.
 */
@Component
public final class LoginUrls {
    private static final String SETTING = "PQTRUST_KEX_PUBLIC_URL";

    private final List<String> urls;

    /**
     * @param publicUrls the URLs that clients dial, separated by commas. A login must name one. Required beyond
     *     loopback; on loopback it defaults to the service's own ports
     */
    LoginUrls(
            @Value("${pqtrust.kex.public-url:}") List<String> publicUrls,
            @Value("${pqtrust.server.tls.certificate:}") String tlsCertificate,
            @Value("${server.address}") @Nullable InetAddress restAddress,
            @Value("${server.port}") int restPort,
            @Value("${spring.grpc.server.address}") @Nullable InetAddress grpcAddress,
            @Value("${spring.grpc.server.port}") int grpcPort) {
        List<String> given = new ArrayList<>(publicUrls);
        if (given.isEmpty()) {
            String scheme = tlsCertificate.isBlank() ? "http" : "https";
            given.addAll(onLoopback(scheme, restAddress, restPort));
            given.addAll(onLoopback(scheme, grpcAddress, grpcPort));
        }
        urls = given.stream()
                .map(url -> LoginProof.service(PublicUrls.parse(SETTING, url)))
                .toList();
    }

    /** The URL that a client says it connected to, or else this service's first. */
    public String require(String dialled) {
        if (dialled.isEmpty()) {
            return urls.getFirst();
        }
        if (!urls.contains(dialled)) {
            throw new ProblemException(
                    ProblemCode.CHALLENGE_FAILED,
                    "the login names an address that is not this service's, so it may have been relayed; this service is "
                            + urls.getFirst() + ". Dial that, or have the operator add your address to " + SETTING
                            + ". Through a tunnel of your own, such as a port-forward, set " + SETTING
                            + " in the client");
        }
        return dialled;
    }

    private static List<String> onLoopback(String scheme, @Nullable InetAddress bound, int port) {
        if (bound == null || !bound.isLoopbackAddress()) {
            throw new StartupException(
                    "kex-service listens beyond loopback and does not know its own address, so it cannot tell a"
                            + " relayed login from its own.",
                    "Set " + SETTING + " to the URLs that clients dial for REST and gRPC, separated by commas, like"
                            + " https://kex.example.com,https://kex-grpc.example.com.");
        }
        String literal = bound instanceof Inet6Address ? "[::1]" : bound.getHostAddress();
        return List.of(scheme + "://" + literal + ":" + port, scheme + "://localhost:" + port);
    }
}
