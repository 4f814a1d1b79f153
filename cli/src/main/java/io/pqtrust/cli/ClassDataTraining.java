package io.pqtrust.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.TerminalPrompt;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.PrivateKeyFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.stream.Stream;

/** Runs typical commands, for the launcher to save the classes that they load. A stub on loopback plays the CA. */
public final class ClassDataTraining {

    private ClassDataTraining() {}

    public static void main(String[] arguments) throws IOException {
        System.exit(succeeds() ? 0 : 1);
    }

    static boolean succeeds() throws IOException {
        Path home = Files.createTempDirectory("pqtrust-training-");
        HttpServer ca = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
        try {
            Name name = Name.parse("O=Example,CN=Training");
            PrivateKey key = PrivateKey.generate(Catalogue.ML_DSA_65);
            Instant from = Instant.now().minusSeconds(60);
            Instant until = from.plus(Duration.ofDays(1));
            Certificate root = CertificateDraft.authority(name, key.publicKey(), OptionalInt.empty(), from, until)
                    .selfSign(key);
            Certificate leaf = CertificateDraft.identity(
                            name.withCommonName("Alice"),
                            PrivateKey.generate(Catalogue.ML_DSA_65).publicKey(),
                            UUID.randomUUID(),
                            from,
                            until)
                    .sign(root, key);
            String trust =
                    Files.writeString(home.resolve("root.pem"), root.pem()).toString();
            String chain = Files.writeString(home.resolve("chain.pem"), leaf.pem() + root.pem())
                    .toString();
            String request = Files.writeString(
                            home.resolve("request.pem"),
                            CertificateRequest.create(name, key).pem())
                    .toString();
            String keyFile = Files.writeString(home.resolve("key.pem"), PrivateKeyFile.unencrypted(key))
                    .toString();
            byte[] answer = Fields.json(
                            Fields.of("serial", leaf.serial().toString()).and("pem", leaf.pem()))
                    .getBytes(UTF_8);
            ca.createContext("/", exchange -> {
                try (exchange) {
                    exchange.getResponseHeaders().set("Content-Type", "application/json");
                    exchange.sendResponseHeaders(200, answer.length);
                    exchange.getResponseBody().write(answer);
                }
            });
            ca.start();
            Map<String, String> environment = Map.of(
                    "PQTRUST_HOME",
                    home.toString(),
                    "PQTRUST_CA_URL",
                    "http://127.0.0.1:" + ca.getAddress().getPort(),
                    "PQTRUST_TOKEN",
                    "training");
            var nowhere = new PrintWriter(Writer.nullWriter());
            return Stream.of(
                            List.of("--help"),
                            List.of("--version"),
                            List.of("algorithms"),
                            List.of("algorithms", "--json"),
                            List.of("inspect", chain),
                            List.of("inspect", request, "--json"),
                            List.of("inspect", keyFile),
                            List.of("cert", "verify", chain, "--offline", "--trust", trust),
                            List.of("cert", "show", leaf.serial().toString()))
                    .allMatch(
                            command -> Pqtrust.run(command, environment, new TerminalPrompt(), nowhere, nowhere) == 0);
        } finally {
            ca.stop(0);
            PrivateFiles.delete(home);
        }
    }
}
