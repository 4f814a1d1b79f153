package io.pqtrust.lab.peers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.devstack.PrivateFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** cfssl's authenticated signer, with its certificate database in SQLite, whose log is synced at each commit. */
record Cfssl(URI url, String hexKey, ClassicalAuthority authority, ProcessHandle process, String setup)
        implements CaUnderTest {
    /** The columns that cfssl fills in. It does not make the table itself. */
    private static final String SCHEMA = """
            PRAGMA journal_mode = WAL;
            CREATE TABLE certificates (
                serial_number, authority_key_identifier, common_name, sans, metadata, ca_label, pem, status, reason,
                issued_at, not_before, expiry, revoked_at, PRIMARY KEY (serial_number, authority_key_identifier))""";

    static Cfssl start(Workspace site, int port) {
        String key = PrivateFiles.randomHex(32);
        site.run("sqlite3", "cfssl", "certificates.db", SCHEMA);
        Path database = site.writeJson(
                "cfssl",
                "database.json",
                Map.of(
                        "driver", "sqlite3",
                        "data_source", "file:certificates.db?_journal_mode=WAL&_synchronous=FULL&_busy_timeout=50000"));
        Path config = site.writeJson(
                "cfssl",
                "config.json",
                Map.of(
                        "signing",
                                Map.of(
                                        "default",
                                        Map.of(
                                                "auth_key",
                                                "lab",
                                                "expiry",
                                                "24h",
                                                "usages",
                                                List.of("digital signature", "client auth"))),
                        "auth_keys", Map.of("lab", Map.of("type", "standard", "key", key))));
        ProcessHandle process = site.serve(
                "cfssl",
                port,
                Map.of(),
                "serve",
                "-address=127.0.0.1",
                "-port=" + port,
                "-loglevel=3",
                "-ca=" + site.authority().issuerFile(),
                "-ca-key=" + site.authority().keyFile(),
                "-config=" + config,
                "-db-config=" + database);
        return new Cfssl(
                URI.create("http://127.0.0.1:" + port + "/api/v1/cfssl/authsign"),
                key,
                site.authority(),
                process,
                site.version("cfssl") + ", P-256, SQLite, HMAC");
    }

    @Override
    public String name() {
        return ClassicalCa.CFSSL.label();
    }

    @Override
    public PreparedRequest prepare(String commonName) {
        return authority.order(commonName, csr -> {
            byte[] request = Json.write(Map.of("certificate_request", csr)).getBytes(UTF_8);
            Base64.Encoder base64 = Base64.getEncoder();
            return HttpConnection.request(
                    "POST",
                    url,
                    Map.of("Content-Type", "application/json"),
                    Json.write(Map.of(
                            "token",
                            base64.encodeToString(authenticate(request)),
                            "request",
                            base64.encodeToString(request))));
        });
    }

    private byte[] authenticate(byte[] request) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(HexFormat.of().parseHex(hexKey), "HmacSHA256"));
            return mac.doFinal(request);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has HMAC-SHA256", e);
        }
    }

    @Override
    public ClientConnection connect() throws IOException {
        return new HttpConnection(url);
    }

    @Override
    public String check(PreparedRequest order, byte[] answer) {
        return order.requireMetBy(
                Json.text(answer, "/result/certificate"), authority.issuer().publicKey());
    }

    @Override
    public Map<String, ProcessHandle> processes() {
        return Map.of(name(), process);
    }
}
