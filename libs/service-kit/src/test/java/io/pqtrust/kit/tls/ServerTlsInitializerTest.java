package io.pqtrust.kit.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.kit.StartupException;
import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ClassPathResource;

/** Judges settings as the environment gives them. No port is opened. */
class ServerTlsInitializerTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SERVER_ADDRESS=0.0.0.0 | The REST port would listen on 0.0.0.0 without TLS
            SERVER_ADDRESS= | The REST port would listen on every address
            SERVER_ADDRESS=:: PQTRUST_SERVER_CLEARTEXT=management | The REST port
            SPRING_GRPC_SERVER_ADDRESS=0.0.0.0 | The gRPC port
            MANAGEMENT_SERVER_PORT=9000 MANAGEMENT_SERVER_ADDRESS=0.0.0.0 | The management port
            PQTRUST_SERVER_TLS_KEY=key.pem | no certificate
            PQTRUST_SERVER_TLS_POST_QUANTUM=key-exchange | no certificate
            PQTRUST_SERVER_TLS_CLIENT_TRUST=root.pem | no certificate
            PQTRUST_SERVER_TLS_CERTIFICATE=absent.pem | absent.pem does not exist
            PQTRUST_SERVER_TLS_CERTIFICATE=a.pem,b.pem PQTRUST_SERVER_TLS_KEY=a.key | 2 TLS certificates and 1 keys
            PQTRUST_SERVER_TLS_CERTIFICATE=a.pem PQTRUST_SERVER_TLS_CLIENT_CERTIFICATES=required | no CA is trusted
            """)
    void these_stop_start_up(String variables, String message) {
        assertThatThrownBy(() -> initialised(variables))
                .isInstanceOf(StartupException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SERVER_ADDRESS=::1",
                "SERVER_ADDRESS=0.0.0.0 PQTRUST_SERVER_CLEARTEXT=all",
                "MANAGEMENT_SERVER_PORT=9000 MANAGEMENT_SERVER_ADDRESS=0.0.0.0 PQTRUST_SERVER_CLEARTEXT=management"
            })
    void these_go_without_tls(String variables) throws IOException {
        assertThat(initialised(variables).getBeanDefinitionNames()).isEmpty();
    }

    @Test
    void a_management_port_stays_on_the_services_address() throws IOException {
        assertThat(initialised("MANAGEMENT_SERVER_PORT=9000").getEnvironment().getProperty("management.server.address"))
                .isEqualTo("127.0.0.1");
    }

    static GenericApplicationContext initialised(String variables) throws IOException {
        var context = new GenericApplicationContext();
        MutablePropertySources sources = context.getEnvironment().getPropertySources();
        sources.replace(
                "systemEnvironment",
                new SystemEnvironmentPropertySource(
                        "systemEnvironment",
                        Stream.of(variables.split(" ", -1))
                                .map(pair -> pair.split("=", 2))
                                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]))));
        new YamlPropertySourceLoader()
                .load("kit", new ClassPathResource("service-kit.yaml"))
                .forEach(sources::addLast);
        new ServerTlsInitializer().initialize(context);
        return context;
    }
}
