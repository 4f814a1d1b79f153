package io.pqtrust.lab.peers;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Map;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** step-ca on Badger, its default store, which syncs its writes. It signs over TLS only; connections are kept open. */
record StepCa(
        URI url,
        OneTimeTokens tokens,
        SocketFactory sockets,
        ClassicalAuthority authority,
        ProcessHandle process,
        String setup)
        implements CaUnderTest {

    static StepCa start(Workspace site, int port) {
        var tokens = new OneTimeTokens();
        ClassicalAuthority authority = site.authority();
        // With no logger, it logs no requests.
        Path config = site.writeJson(
                "step-ca",
                "ca.json",
                Map.of(
                        "root", authority.rootFile().toString(),
                        "crt", authority.issuerFile().toString(),
                        "key", authority.keyFile().toString(),
                        "address", "127.0.0.1:" + port,
                        "dnsNames", List.of("127.0.0.1"),
                        "db",
                                Map.of(
                                        "type",
                                        "badgerv2",
                                        "dataSource",
                                        site.home("step-ca").resolve("db").toString()),
                        "authority",
                                Map.of(
                                        "provisioners",
                                        List.of(Map.of(
                                                "type",
                                                "JWK",
                                                "name",
                                                OneTimeTokens.PROVISIONER,
                                                "key",
                                                tokens.publicJwk())))));
        ProcessHandle process = site.serve("step-ca", port, Map.of(), config.toString());
        return new StepCa(
                URI.create("https://127.0.0.1:" + port + "/1.0/sign"),
                tokens,
                trusting(authority),
                authority,
                process,
                site.version("step-ca") + ", P-256, Badger, one-time tokens over TLS");
    }

    private static SocketFactory trusting(ClassicalAuthority authority) {
        try {
            KeyStore roots = KeyStore.getInstance("PKCS12");
            roots.load(null, null);
            roots.setCertificateEntry(
                    "root",
                    CertificateFactory.getInstance("X.509")
                            .generateCertificate(
                                    new ByteArrayInputStream(authority.root().der())));
            TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
            trust.init(roots);
            SSLContext context = SSLContext.getInstance("TLSv1.3");
            context.init(null, trust.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("the JDK cannot trust a P-256 root", e);
        }
    }

    @Override
    public String name() {
        return ClassicalCa.STEP_CA.label();
    }

    @Override
    public PreparedRequest prepare(String commonName) {
        return authority.order(
                commonName,
                csr -> HttpConnection.request(
                        "POST",
                        url,
                        Map.of("Content-Type", "application/json"),
                        Json.write(Map.of("csr", csr, "ott", tokens.issue(commonName, url)))));
    }

    @Override
    public ClientConnection connect() throws IOException {
        return new HttpConnection(url, sockets);
    }

    @Override
    public String check(PreparedRequest order, byte[] answer) {
        return order.requireMetBy(Json.text(answer, "/crt"), authority.issuer().publicKey());
    }

    @Override
    public Map<String, ProcessHandle> processes() {
        return Map.of(name(), process);
    }
}
