package io.pqtrust.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class DependenciesTest {
    /** What only grpc-netty-shaded brings. */
    private static final String GRPC_RUNTIME = "(grpc-(netty-shaded|core|util|context)|gson|perfmark-api)-.*";

    /** Builds a client for the named protocol, and asks a service that has no address. */
    public static final class Application implements Consumer<String> {
        @Override
        public void accept(String protocol) {
            try (PqTrust client =
                    PqTrust.builder().protocol(Protocol.valueOf(protocol)).build()) {
                client.issuers().certificate("root");
            }
        }
    }

    @Test
    void the_sdk_brings_no_spring() {
        assertThat(System.getProperty("java.class.path")).contains("grpc-api").doesNotContain("springframework");
    }

    @Test
    void without_netty_a_rest_client_is_built_and_a_grpc_client_is_told_what_to_add() throws Exception {
        try (URLClassLoader loader = withoutGrpcRuntime()) {
            @SuppressWarnings("unchecked")
            var application = (Consumer<String>) loader.loadClass(Application.class.getName())
                    .getConstructor()
                    .newInstance();

            assertThatThrownBy(() -> application.accept("REST")).hasMessageContaining("ca-service has no address");
            assertThatThrownBy(() -> application.accept("GRPC"))
                    .hasMessageContaining("io.grpc:grpc-netty-shaded")
                    .extracting(failure -> failure.getClass().getName())
                    .isEqualTo(SettingsException.class.getName());
        }
    }

    private static URLClassLoader withoutGrpcRuntime() throws IOException {
        List<URL> kept = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, 0)) {
            if (!Path.of(entry).getFileName().toString().matches(GRPC_RUNTIME)) {
                kept.add(Path.of(entry).toUri().toURL());
            }
        }
        return new URLClassLoader(kept.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }
}
