package io.pqtrust.tls;

import static io.pqtrust.tls.PostQuantum.KEY_EXCHANGE;
import static io.pqtrust.tls.PostQuantum.PREFERRED;
import static io.pqtrust.tls.PostQuantum.REQUIRED;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.pqtrust.pki.file.PkiFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.Security;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Handshakes in memory. The JDK's own TLS is the classical peer. */
class TlsTest {
    private static final String ML_DSA = "ML-DSA-65";
    private static final String ECDSA = "ECDSA-P256";

    @TempDir
    static Path dir;

    private static TestCa ca;
    private static TestCa classicalCa;

    @BeforeAll
    static void makeCas() {
        ca = new TestCa(dir, ML_DSA);
        classicalCa = new TestCa(dir, ECDSA);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ML-DSA-44", "ML-DSA-65", "ML-DSA-87", "ECDSA-P256", "ECDSA-P384", "Ed25519", "RSA-2048"})
    void each_kind_of_key_proves_either_end(String algorithm) throws Exception {
        TlsIdentity own = ca.client(algorithm);
        SSLEngine server = Tls.server(
                        List.of(ca.server(algorithm)),
                        KEY_EXCHANGE,
                        ClientCertificates.REQUIRED,
                        Optional.of(ca.root()))
                .createSSLEngine();
        shake(client(ca, Optional.of(own), KEY_EXCHANGE), server);
        assertThat(server.getSession().getPeerCertificates()[0].getEncoded()).isEqualTo(leaf(own));
        assertThat(Security.getProviders())
                .noneMatch(provider -> provider.getName().startsWith("BC"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.3", "TLSv1.2"})
    void a_classical_client_gets_the_classical_certificate_unless_it_is_forbidden(String version) throws Exception {
        List<TlsIdentity> both = List.of(classicalCa.server(ECDSA), ca.server(ML_DSA));
        assertThat(shake(classical(version), server(both, PREFERRED))).isEqualTo(leaf(both.get(0)));
        assertThat(shake(client(ca, Optional.empty(), PREFERRED), server(both, PREFERRED)))
                .isEqualTo(leaf(both.get(1)));

        SSLEngine strict = server(both, KEY_EXCHANGE);
        // As Tomcat does, from the client's own offer.
        SSLParameters offered = strict.getSSLParameters();
        offered.setProtocols(new String[] {version});
        strict.setSSLParameters(offered);
        assertThatThrownBy(() -> shake(classical(version), strict)).isInstanceOf(SSLException.class);
    }

    @Test
    void a_client_may_demand_post_quantum_signatures_all_along_the_chain() throws Exception {
        List<TlsIdentity> classicalLeaf = List.of(ca.server(ECDSA));
        List<TlsIdentity> classicalChain = List.of(classicalCa.server(ML_DSA));
        shake(client(ca, Optional.empty(), REQUIRED), server(List.of(ca.server(ML_DSA)), PREFERRED));
        shake(client(classicalCa, Optional.empty(), KEY_EXCHANGE), server(classicalChain, PREFERRED));
        assertThat(refusal(client(ca, Optional.empty(), REQUIRED), server(classicalLeaf, PREFERRED)))
                .contains("that this client allows");
        assertThat(refusal(client(classicalCa, Optional.empty(), REQUIRED), server(classicalChain, PREFERRED)))
                .contains("certificate");
    }

    @Test
    void a_chain_may_be_signed_with_slh_dsa() throws Exception {
        var hashBased = new TestCa(dir, "SLH-DSA-SHA2-128f", ML_DSA);
        TlsIdentity own = hashBased.server(ML_DSA);
        assertThat(shake(client(hashBased, Optional.empty(), REQUIRED), server(List.of(own), REQUIRED)))
                .isEqualTo(leaf(own));
    }

    @Test
    void a_server_must_have_the_right_name_and_issuer() {
        List<TlsIdentity> good = List.of(ca.server(ML_DSA));
        SSLEngine elsewhere =
                Tls.client(Optional.of(ca.root()), Optional.empty(), PREFERRED).createSSLEngine("other.example", 443);
        assertThat(refusal(elsewhere, server(good, PREFERRED))).contains("not accepted", "other.example");
        assertThat(refusal(client(classicalCa, Optional.empty(), PREFERRED), server(good, PREFERRED)))
                .contains("not accepted");
    }

    @Test
    void a_client_certificate_is_needed_only_where_it_is_required() throws Exception {
        List<TlsIdentity> own = List.of(ca.server(ML_DSA));
        SSLContext optional = Tls.server(own, PREFERRED, ClientCertificates.OPTIONAL, Optional.of(ca.root()));
        SSLContext required = Tls.server(own, PREFERRED, ClientCertificates.REQUIRED, Optional.of(ca.root()));
        shake(client(ca, Optional.empty(), PREFERRED), optional.createSSLEngine());
        assertThat(refusal(client(ca, Optional.empty(), PREFERRED), required.createSSLEngine()))
                .contains("wants a client certificate");
        assertThat(refusal(client(ca, Optional.of(classicalCa.client(ML_DSA)), PREFERRED), required.createSSLEngine()))
                .contains("client certificate");
    }

    @Test
    void renewed_files_are_used_once_they_fit_each_other() throws Exception {
        TlsIdentity files = ca.server(ML_DSA);
        TlsIdentity renewed = ca.server("ML-DSA-87");
        byte[] old = leaf(files);
        SSLContext server = Tls.server(List.of(files), PREFERRED, ClientCertificates.NONE, Optional.empty());

        Files.copy(renewed.certificate(), files.certificate(), REPLACE_EXISTING);
        assertThat(shake(client(ca, Optional.empty(), PREFERRED), server.createSSLEngine()))
                .isEqualTo(old);
        Files.delete(files.key());
        assertThat(shake(client(ca, Optional.empty(), PREFERRED), server.createSSLEngine()))
                .isEqualTo(old);
        Files.copy(renewed.key(), files.key());
        assertThat(shake(client(ca, Optional.empty(), PREFERRED), server.createSSLEngine()))
                .isEqualTo(leaf(renewed));
    }

    @Test
    void a_file_that_cannot_work_is_named_with_the_cause() {
        TlsIdentity good = ca.server(ML_DSA);
        Map.of(
                        "does not exist",
                        new TlsIdentity(dir.resolve("absent"), good.key(), Optional::empty),
                        "does not hold the key",
                        new TlsIdentity(good.certificate(), ca.server(ML_DSA).key(), Optional::empty),
                        "cannot be used for TLS",
                        new TlsIdentity(good.key(), good.key(), Optional::empty),
                        "not for a TLS server",
                        ca.client(ML_DSA),
                        "expired at",
                        ca.expiredServer(ML_DSA),
                        "TLS takes ML-DSA",
                        ca.server("Falcon-512"),
                        "post-quantum signatures are required",
                        ca.server(ECDSA))
                .forEach((cause, files) -> assertThatThrownBy(() -> server(List.of(files), REQUIRED))
                        .isInstanceOf(TlsFileException.class)
                        .hasMessageContainingAll(dir.toString(), cause));
    }

    private static SSLEngine server(List<TlsIdentity> identities, PostQuantum level) {
        return Tls.server(identities, level, ClientCertificates.NONE, Optional.empty())
                .createSSLEngine();
    }

    private static SSLEngine client(TestCa trusted, Optional<TlsIdentity> identity, PostQuantum level) {
        return Tls.client(Optional.of(trusted.root()), identity, level).createSSLEngine("localhost", 443);
    }

    private static SSLEngine classical(String version) throws Exception {
        KeyStore roots = KeyStore.getInstance("PKCS12");
        roots.load(null, null);
        roots.setCertificateEntry(
                "root",
                CertificateFactory.getInstance("X.509")
                        .generateCertificate(new ByteArrayInputStream(Files.readAllBytes(classicalCa.root()))));
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(roots);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        SSLEngine engine = context.createSSLEngine("localhost", 443);
        engine.setUseClientMode(true);
        engine.setEnabledProtocols(new String[] {version});
        return engine;
    }

    private static byte[] leaf(TlsIdentity identity) throws IOException {
        return PkiFile.of(Files.readAllBytes(identity.certificate()))
                .chain()
                .get(0)
                .der();
    }

    private static String refusal(SSLEngine client, SSLEngine server) {
        Throwable failure = catchThrowable(() -> shake(client, server));
        assertThat(failure).isInstanceOf(SSLException.class);
        return HandshakeFailures.explain(failure).orElseThrow(() -> new AssertionError(failure));
    }

    /** Gives the server's certificate, or throws what the client saw. */
    private static byte[] shake(SSLEngine client, SSLEngine server) throws Exception {
        ByteBuffer up = ByteBuffer.allocate(1 << 17);
        ByteBuffer down = ByteBuffer.allocate(1 << 17);
        client.beginHandshake();
        server.beginHandshake();
        for (int round = 0; round < 40; round++) {
            step(client, down, up);
            try {
                step(server, up, down);
            } catch (SSLException refused) {
                // Its alert reaches the client in the next round.
            }
        }
        return client.getSession().getPeerCertificates()[0].getEncoded();
    }

    private static void step(SSLEngine engine, ByteBuffer in, ByteBuffer out) throws SSLException {
        engine.wrap(ByteBuffer.allocate(0), out);
        try {
            engine.unwrap(in.flip(), ByteBuffer.allocate(1 << 15));
        } finally {
            in.compact();
        }
        for (Runnable task = engine.getDelegatedTask(); task != null; task = engine.getDelegatedTask()) {
            task.run();
        }
    }
}
