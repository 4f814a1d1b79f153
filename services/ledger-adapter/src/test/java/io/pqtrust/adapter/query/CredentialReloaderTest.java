package io.pqtrust.adapter.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.adapter.LedgerAdapter;
import io.pqtrust.api.ledger.v1.CheckLedgerRequest;
import io.pqtrust.api.ledger.v1.LedgerFinding;
import io.pqtrust.api.ledger.v1.LedgerServiceGrpc;
import io.pqtrust.devstack.FreePorts;
import io.pqtrust.kit.TestService;
import io.pqtrust.pki.TestConsortium;
import java.io.StringWriter;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.Status;

/** A year in the life of the adapter's Fabric certificates. No peer is needed to see them expire and be renewed. */
class CredentialReloaderTest {
    private static final String IDENTITY = "msp/signcerts/cert.pem";
    private static final String IDENTITY_KEY = "msp/keystore/key_sk";

    private final Instant start = Instant.now().truncatedTo(ChronoUnit.SECONDS);

    @TempDir
    Path dir;

    private TestService service;

    @Test
    void expiry_shows_in_metrics_health_and_the_check_and_renewal_needs_no_restart() throws Exception {
        issue("EC", "root.crt", "root.key", -1, 3650);
        issue("EC", IDENTITY, IDENTITY_KEY, -1, 365);
        issue("RSA", "tls.crt", "tls.key", -1, 400);
        try (TestService adapter = new TestService(LedgerAdapter.class)
                .with("pqtrust.ledger.kind", "fabric")
                .with("pqtrust.ledger.organisation", TestConsortium.ORG1)
                .with("pqtrust.fabric.peer", "127.0.0.1:" + FreePorts.find())
                .with("pqtrust.fabric.msp-dir", dir.resolve("msp").toString())
                .with("pqtrust.fabric.tls-root", dir.resolve("root.crt").toString())
                .with("pqtrust.fabric.tls-cert", dir.resolve("tls.crt").toString())
                .with("pqtrust.fabric.tls-key", dir.resolve("tls.key").toString())
                .start()) {
            service = adapter;
            assertThat(expiry("identity")).isEqualTo(day(365));
            assertThat(expiry("tls")).isEqualTo(day(400));
            assertThat(health().getStatus()).isEqualTo(Status.UP);

            issue("EC", "tls.crt", "not-yet-copied.key", -1, 500);
            awaitDetail("no unencrypted key that belongs to");
            issue("EC", "tls.crt", "tls.key", 360, 800);
            awaitDetail("the new certificate in PQTRUST_FABRIC_TLS_CERT is valid only from " + day(360));
            assertThat(expiry("tls")).isEqualTo(day(400));
            assertThat(health().getStatus()).isEqualTo(Status.UP);

            service.clock().advance(Duration.ofDays(366));
            awaitDetail("valid until " + day(800));
            assertThat(health().getStatus()).isEqualTo(Status.DOWN);
            assertThat(service.call(LedgerServiceGrpc.getCheckLedgerMethod(), CheckLedgerRequest.getDefaultInstance())
                            .getFindingsList())
                    .filteredOn(finding -> !finding.getOk())
                    .extracting(LedgerFinding::getDetail)
                    .anyMatch(detail -> detail.startsWith(
                            "expired at " + day(365) + "; put a renewed one in PQTRUST_FABRIC_MSP_DIR"));

            issue("EC", IDENTITY, IDENTITY_KEY, 365, 730);
            awaitDetail("valid until " + day(730));
            assertThat(expiry("identity")).isEqualTo(day(730));
            assertThat(health().getStatus()).isEqualTo(Status.UP);
        }
    }

    private void awaitDetail(String text) {
        await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
            watch().wake();
            assertThat(health().getDetails().toString()).contains(text);
        });
    }

    private CredentialReloader watch() {
        return service.bean(CredentialReloader.class);
    }

    private Health health() {
        return watch().health();
    }

    private Instant expiry(String credential) {
        return Instant.ofEpochSecond((long) service.bean(MeterRegistry.class)
                .get("pqtrust.ledger.credential.expiry.timestamp")
                .tag("credential", credential)
                .gauge()
                .value());
    }

    private Instant day(int number) {
        return start.plus(Duration.ofDays(number));
    }

    private void issue(String algorithm, String certificate, String key, int firstDay, int lastDay) throws Exception {
        KeyPair keys = KeyPairGenerator.getInstance(algorithm).generateKeyPair();
        var name = new X500Name("CN=adapter");
        write(key, new JcaPKCS8Generator(keys.getPrivate(), null));
        write(
                certificate,
                new JcaX509v3CertificateBuilder(
                                name,
                                BigInteger.ONE,
                                Date.from(day(firstDay)),
                                Date.from(day(lastDay)),
                                name,
                                keys.getPublic())
                        .build(new JcaContentSignerBuilder(algorithm.equals("EC") ? "SHA256withECDSA" : "SHA256withRSA")
                                .build(keys.getPrivate())));
    }

    /** With a byte order mark and CRLF, as an editor on Windows may save it. */
    private void write(String file, Object content) throws Exception {
        var text = new StringWriter();
        try (var pem = new JcaPEMWriter(text)) {
            pem.writeObject(content);
        }
        Files.createDirectories(dir.resolve(file).getParent());
        Files.writeString(dir.resolve(file), "\ufeff" + text.toString().replaceAll("\\R", "\r\n"));
    }
}
