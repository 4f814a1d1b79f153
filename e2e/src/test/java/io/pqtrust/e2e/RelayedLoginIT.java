package io.pqtrust.e2e;

import static io.pqtrust.client.Service.KEX;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.client.PqTrust;
import io.pqtrust.client.PqTrustBuilder;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.wallet.UnlockedWallet;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The service that a user dialled cannot pass the login on to another, unless the user says that it is a tunnel. */
@StackTest
class RelayedLoginIT {
    private final Stack stack;
    private final UnlockedWallet alice;

    RelayedLoginIT(Stack stack) {
        this.stack = stack;
        alice = stack.enroll("alice");
    }

    @ParameterizedTest
    @EnumSource
    void a_login_through_another_address_is_refused_for_every_audience(Protocol protocol) throws IOException {
        String real = stack.setting(KEX.variable(protocol));
        try (var relay = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            Thread.startVirtualThread(() -> relay(relay, Integer.parseInt(real.substring(real.lastIndexOf(':') + 1))));
            PqTrustBuilder settings =
                    stack.clientSettings().protocol(protocol).address(KEX, "http://127.0.0.1:" + relay.getLocalPort());
            String name = alice.wallet().name();

            try (PqTrust deceived = settings.build()) {
                for (String audience : List.of("kex-service", "payroll")) {
                    assertThatThrownBy(() -> deceived.session(name).login(audience))
                            .hasMessageContaining("may have been relayed");
                    assertThatThrownBy(() -> deceived.hostedKeys()
                                    .login(alice.wallet().identity().serial(), "any password".toCharArray(), audience))
                            .hasMessageContaining("may have been relayed");
                }
            }
            try (PqTrust tunnelled =
                    settings.kexPublicUrl(stack.setting("PQTRUST_KEX_URL")).build()) {
                String token = tunnelled.session(name).login("payroll").value();
                assertThat(stack.client().directory().introspect(token, "payroll"))
                        .isPresent();
            }
        }
    }

    private static void relay(ServerSocket relay, int port) {
        try {
            while (true) {
                Socket client = relay.accept();
                var service = new Socket(InetAddress.getLoopbackAddress(), port);
                Thread.startVirtualThread(() -> copy(client, service));
                Thread.startVirtualThread(() -> copy(service, client));
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }

    private static void copy(Socket from, Socket to) {
        try (from;
                to) {
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException closed) {
            // The other direction has ended.
        }
    }
}
