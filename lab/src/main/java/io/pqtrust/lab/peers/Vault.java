package io.pqtrust.lab.peers;

import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.devstack.process.ReadinessProbes;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;

/** Vault's PKI engine on its integrated storage, which syncs each batch of writes. Its file storage never syncs. */
record Vault(URI url, String token, ClassicalAuthority authority, ProcessHandle process, String setup)
        implements CaUnderTest {

    static Vault start(Workspace site, int port) {
        URI url = URI.create("http://127.0.0.1:" + port + "/v1/");
        Path config = site.writeJson(
                "vault",
                "config.json",
                Map.of(
                        "storage",
                        Map.of(
                                "raft",
                                Map.of(
                                        "path",
                                        site.home("vault").toString(),
                                        "node_id",
                                        "lab",
                                        "performance_multiplier",
                                        "1")),
                        "listener",
                        Map.of(
                                "tcp",
                                Map.of(
                                        "address", "127.0.0.1:" + port,
                                        "cluster_address", "127.0.0.1:" + (port + 1),
                                        "tls_disable", true)),
                        "api_addr",
                        "http://127.0.0.1:" + port,
                        "cluster_addr",
                        "https://127.0.0.1:" + (port + 1),
                        "disable_mlock",
                        true,
                        "log_level",
                        "warn"));
        ProcessHandle process = site.serve(
                "vault",
                port,
                Map.of("CHECKPOINT_DISABLE", "1", "OPTOUT_LICENSE_REPORTING", "true"),
                "server",
                "-config=" + config);
        String token = unseal(url);
        site.supervisor()
                .await(
                        "Vault's election",
                        Workspace.TIMEOUT,
                        () -> ReadinessProbes.get(url + "sys/health").isPresent());
        var vault = new Vault(url, token, site.authority(), process, site.version("vault") + ", P-256, Raft, token");
        vault.post("sys/mounts/pki", Map.of("type", "pki"));
        vault.post(
                "pki/config/ca",
                Map.of(
                        "pem_bundle",
                        site.authority().issuer().pem()
                                + PrivateFiles.read(site.authority().keyFile())));
        // Leases would be a second write for each certificate.
        vault.post(
                "pki/roles/lab",
                Map.of(
                        "allow_any_name",
                        true,
                        "key_type",
                        "ec",
                        "key_bits",
                        256,
                        "ttl",
                        "24h",
                        "no_store",
                        false,
                        "generate_lease",
                        false));
        return vault;
    }

    /** Returns the root token, for which Vault evaluates no policy. */
    private static String unseal(URI url) {
        String secrets = HttpConnection.call(
                "PUT",
                url.resolve("sys/init"),
                Map.of(),
                Json.write(Map.of("secret_shares", 1, "secret_threshold", 1)));
        HttpConnection.call(
                "PUT", url.resolve("sys/unseal"), Map.of(), Json.write(Map.of("key", Json.text(secrets, "/keys/0"))));
        return Json.text(secrets, "/root_token");
    }

    private void post(String path, Map<String, ?> body) {
        HttpConnection.call("POST", url.resolve(path), headers(), Json.write(body));
    }

    private Map<String, String> headers() {
        return Map.of("X-Vault-Token", token, "Content-Type", "application/json");
    }

    @Override
    public String name() {
        return ClassicalCa.VAULT.label();
    }

    @Override
    public PreparedRequest prepare(String commonName) {
        return authority.order(
                commonName,
                csr -> HttpConnection.request(
                        "POST", url.resolve("pki/sign/lab"), headers(), Json.write(Map.of("csr", csr))));
    }

    @Override
    public ClientConnection connect() throws IOException {
        return new HttpConnection(url);
    }

    @Override
    public String check(PreparedRequest order, byte[] answer) {
        return order.requireMetBy(
                Json.text(answer, "/data/certificate"), authority.issuer().publicKey());
    }

    @Override
    public Map<String, ProcessHandle> processes() {
        return Map.of(name(), process);
    }
}
