package io.pqtrust.kex.login;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.api.ProblemException;
import io.pqtrust.kit.StartupException;
import java.net.InetAddress;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Judges settings alone. No port is opened. */
class LoginUrlsTest {
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
    private static final InetAddress EVERYWHERE = InetAddress.ofLiteral("0.0.0.0");

    @Test
    void on_loopback_a_service_goes_by_its_own_ports() {
        var urls = new LoginUrls(List.of(), "server.pem", LOOPBACK, 8081, LOOPBACK, 9191);

        assertThat(urls.require("")).isEqualTo("https://127.0.0.1:8081");
        assertThat(urls.require("https://localhost:9191")).isEqualTo("https://localhost:9191");
        assertThatThrownBy(() -> urls.require("https://localhost:8181")).isInstanceOf(ProblemException.class);
    }

    @Test
    void with_public_urls_it_goes_by_those_alone() {
        var urls = new LoginUrls(
                List.of("https://Kex.invalid/", " https://grpc.invalid:9191"), "", LOOPBACK, 8081, LOOPBACK, 9191);

        assertThat(urls.require("")).isEqualTo("https://kex.invalid:443");
        assertThat(urls.require("https://grpc.invalid:9191")).isEqualTo("https://grpc.invalid:9191");
        // Another member's service may be at the far end of a tunnel with this address.
        assertThatThrownBy(() -> urls.require("http://127.0.0.1:8081")).isInstanceOf(ProblemException.class);
    }

    @Test
    void beyond_loopback_it_needs_them() {
        assertThatThrownBy(() -> new LoginUrls(List.of(), "server.pem", LOOPBACK, 8081, EVERYWHERE, 9191))
                .isInstanceOf(StartupException.class)
                .hasMessageContaining("does not know its own address");
    }
}
