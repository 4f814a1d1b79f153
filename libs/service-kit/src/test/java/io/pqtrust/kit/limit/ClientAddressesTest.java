package io.pqtrust.kit.limit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.kit.StartupException;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

/** The addresses here are only parsed. */
class ClientAddressesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''          | 10.0.0.1  | 192.0.2.1                      | 10.0.0.1
            10.0.0.0/24 | 10.0.1.1  | 192.0.2.1                      | 10.0.1.1
            10.0.0.0/24 | 10.0.0.1  | 192.0.2.1                      | 192.0.2.1
            10.0.0.0/24 | 10.0.0.1  | 192.0.2.9, 192.0.2.1, 10.0.0.2 | 192.0.2.1
            10.0.0.0/24 | 10.0.0.1  | 192.0.2.1:4711                 | 192.0.2.1
            10.0.0.0/24 | 10.0.0.1  | [2001:db8::1]:4711             | 2001:db8::2
            10.0.0.0/24 | 10.0.0.1  | 192.0.2.1, unknown             | 10.0.0.1
            10.0.0.0/24 | 10.0.0.1  | ''                             | 10.0.0.1
            """)
    void only_a_named_proxy_says_who_called(String proxies, String peer, String header, String caller) {
        assertThat(behind(proxies).of(InetAddress.ofLiteral(peer), () -> List.of(header)))
                .isEqualTo(direct(caller));
    }

    @Test
    void an_ipv6_network_is_one_caller() {
        assertThat(direct("2001:db8:0:1::1"))
                .isEqualTo(direct("2001:db8:0:1:ffff::2"))
                .isNotEqualTo(direct("2001:db8:0:2::1"));
        assertThat(direct("192.0.2.1")).isNotEqualTo(direct("192.0.2.2"));
    }

    @Test
    void a_proxy_that_is_no_address_stops_the_start() {
        assertThatThrownBy(() -> behind("10.0.0.0/24,ingress"))
                .isInstanceOf(StartupException.class)
                .hasMessageContaining("ingress");
    }

    private static String direct(String address) {
        return behind("").of(InetAddress.ofLiteral(address), List::of);
    }

    private static ClientAddresses behind(String proxies) {
        return new ClientAddresses(new Binder(new MapConfigurationPropertySource(Map.of("limit.proxies", proxies)))
                .bindOrCreate("limit", LimitSettings.class));
    }
}
