package io.pqtrust.adapter.fabric;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.interfaces.ECPrivateKey;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.hyperledger.fabric.client.identity.Identities;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MspFolderTest {
    @TempDir
    Path msp;

    private KeyPair user;

    @BeforeEach
    void enrol() throws Exception {
        user = newKeys();
        X500Name name = new X500Name("CN=user");
        Date date = Date.from(Instant.EPOCH);
        var certificate = new JcaX509v3CertificateBuilder(name, BigInteger.ONE, date, date, name, user.getPublic())
                // Fabric CA puts its attributes there as bare JSON.
                .addExtension(new ASN1ObjectIdentifier("1.2.3.4.5.6.7.8.1"), false, "{\"attrs\":{}}".getBytes(UTF_8))
                .build(new JcaContentSignerBuilder("SHA256withECDSA").build(user.getPrivate()));
        write(
                "signcerts/cert.pem",
                Identities.toPemString(new JcaX509CertificateConverter().getCertificate(certificate)));
    }

    @Test
    void the_certificates_key_is_found_among_older_keys_and_stray_files() throws Exception {
        write("keystore/a_sk", Identities.toPemString(newKeys().getPrivate()));
        write("keystore/b.txt", "not a key");
        write("keystore/c_sk", Identities.toPemString(user.getPrivate()));

        assertThat(((ECPrivateKey) MspFolder.read(msp).key()).getS())
                .isEqualTo(((ECPrivateKey) user.getPrivate()).getS());
    }

    @Test
    void the_folder_of_fabric_ca_client_is_read_through_links_and_after_a_trip_through_windows() throws Exception {
        for (String name : List.of(
                "IssuerPublicKey", "IssuerRevocationPublicKey", "config.yaml", "cacerts/ca-7054.pem", "user/.keep")) {
            write(name, "unused");
        }
        write(
                "signcerts/cert.pem",
                "\ufeff" + Files.readString(msp.resolve("signcerts/cert.pem")).replace("\n", "\r\n"));
        write(
                "keystore/..data/key",
                "\ufeff" + Identities.toPemString(user.getPrivate()).replace("\n", "\r\n"));
        Files.createSymbolicLink(msp.resolve("keystore/" + "5f".repeat(32) + "_sk"), Path.of("..data/key"));

        assertThat(((ECPrivateKey) MspFolder.read(msp).key()).getS())
                .isEqualTo(((ECPrivateKey) user.getPrivate()).getS());
    }

    @Test
    void a_key_of_another_certificate_is_refused() throws Exception {
        write("keystore/a_sk", Identities.toPemString(newKeys().getPrivate()));

        assertThatThrownBy(() -> MspFolder.read(msp))
                .hasMessageContainingAll("PQTRUST_FABRIC_MSP_DIR", "no unencrypted key that belongs to cert.pem");
    }

    @Test
    void a_folder_without_keys_is_refused() {
        assertThatThrownBy(() -> MspFolder.read(msp)).hasMessageContaining("no file in keystore");
    }

    @Test
    void a_damaged_certificate_is_refused() throws IOException {
        write("signcerts/cert.pem", "-----BEGIN CERTIFICATE-----\n!!\n-----END CERTIFICATE-----\n");

        assertThatThrownBy(() -> MspFolder.read(msp)).hasMessageContaining("signcerts must hold a PEM certificate");
    }

    private static KeyPair newKeys() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        return generator.generateKeyPair();
    }

    private void write(String name, String content) throws IOException {
        Files.createDirectories(msp.resolve(name).getParent());
        Files.writeString(msp.resolve(name), content);
    }
}
