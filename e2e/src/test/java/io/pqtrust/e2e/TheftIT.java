package io.pqtrust.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.client.Devices;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.RekeyOptions;
import io.pqtrust.client.Service;
import io.pqtrust.client.wallet.CertificateChain;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import tools.jackson.databind.JsonNode;

/** What a holder's key can and cannot do to its own line, and what becomes of someone who was revoked. */
@StackTest
@Isolated
class TheftIT {
    private final Stack stack;

    @TempDir
    Path dir;

    TheftIT(Stack stack) {
        this.stack = stack;
    }

    @Test
    void the_victim_of_a_thief_who_rekeyed_has_the_thief_held_once() throws IOException {
        UnlockedWallet victim = stack.enroll("alice");
        String name = victim.wallet().name();
        String copy = stack.name("thief");
        Path wallet = victim.wallet().path();
        Files.copy(wallet, wallet.resolveSibling(wallet.getFileName().toString().replace(name, copy)));
        Serial thiefs = stack.client()
                .rekey(copy, RekeyOptions.defaults())
                .wallet()
                .identity()
                .serial();
        Cli own = stack.cli().with("PQTRUST_TOKEN", "");

        ProcessResult report = own.run("cert", "revoke", "--as", name, "--reason", "key-compromise", "--wait")
                .exited(0);

        assertThat(report.out()).contains(thiefs + ", on hold");
        assertThat(report.err()).contains("ask an operator");
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThatThrownBy(
                                () -> stack.client().session(copy).login())
                        .hasMessageContaining("on hold"));

        stack.client().certificates().release(thiefs);

        assertThat(own.json(1, "cert", "revoke", Stack.serial(victim), "--as", name, "--reason", "key-compromise")
                        .at("/effects/validSuccessors/0")
                        .stringValue())
                .isEqualTo(thiefs.toString());
        assertThat(stack.client().certificates().verify(thiefs).getValid()).isTrue();
    }

    @Test
    void a_holder_cannot_move_to_a_classical_or_experimental_key_that_the_policy_admits() {
        var governor = new TrustListEditor(stack);
        governor.allow(true, true);
        PqTrust client = stack.client();
        String name = stack.name("bob");
        client.enroll(
                name, EnrollmentOptions.of("O=Bank A,CN=" + name).withIssuer(governor.issuer(Catalogue.ML_DSA_44)));
        UnlockedWallet user = client.wallets().unlock(name);
        var certificate = user.wallet().identity().certificate();
        var rsa = CertificateRequest.create(certificate.subject(), PrivateKey.generate(Catalogue.named("RSA-2048")));

        assertThatThrownBy(() -> client.holder(user.identityKey()).renew(certificate, rsa))
                .hasMessageContaining("downgrade");
        assertThatThrownBy(
                        () -> client.rekey(name, RekeyOptions.defaults().withSignature(Catalogue.named("Falcon-512"))))
                .hasMessageContaining("downgrade");
        assertThatThrownBy(() -> client.rekey(name, RekeyOptions.defaults().withKem(Catalogue.named("HQC-128"))))
                .hasMessageContaining("downgrade");
        var hqc = CertificateRequest.createForKem(
                PrivateKey.generate(Catalogue.named("HQC-128")).publicKey(), certificate, user.identityKey());
        stack.anonymous(Service.CA)
                .postCsr("/v1/enrollments", hqc.der())
                .isProblem(422, "policy-violation", "downgrade");

        // Nor by way of another device.
        String invitation = client.devices(client.session(name)).invite().code();
        assertThatThrownBy(() -> client.codes().redeem(invitation, rsa)).hasMessageContaining("downgrade");
        PrivateKey phoneKey = PrivateKey.generate(Catalogue.ML_DSA_65);
        var phone = CertificateChain.of(client.codes()
                .redeem(invitation, CertificateRequest.create(certificate.subject(), phoneKey))
                .getPem());
        stack.anonymous(Service.CA)
                .postCsr(
                        "/v1/enrollments",
                        CertificateRequest.createForKem(hqc.publicKey(), phone.certificate(), phoneKey)
                                .der())
                .isProblem(422, "policy-violation", "downgrade");

        assertThat(client.rekey(name, RekeyOptions.defaults().withSignature(Catalogue.ML_DSA_44))
                        .identity()
                        .getAlgorithm())
                .isEqualTo("ML-DSA-44");
    }

    @Test
    void a_bulk_run_does_not_take_a_removed_device_for_a_leaver() throws IOException {
        PqTrust client = stack.client();
        String name = stack.name("stayer");
        Path sheet = Files.writeString(dir.resolve("people.csv"), "Name;Organisation\n" + name + ";Bank A\n");
        stack.cli().json(0, "bulk", sheet);
        Devices devices = client.devices(client.session(name));
        devices.remove(client.enroll(
                        stack.name("phone"),
                        EnrollmentOptions.ofCode(devices.invite().code()))
                .wallet()
                .identity()
                .serial());

        assertThat(stack.cli().json(0, "bulk", sheet).at("/rows/0").toString()).contains("existing");
    }

    @Test
    void a_bulk_run_makes_no_wallet_for_someone_who_was_revoked() throws IOException {
        String name = stack.name("leaver");
        Serial serial = stack.client()
                .enroll(stack.name("earlier"), EnrollmentOptions.of("O=Bank A,CN=" + name))
                .wallet()
                .identity()
                .serial();
        stack.client().certificates().revoke(serial, RevocationReason.REVOCATION_REASON_AFFILIATION_CHANGED);
        var laptop =
                CertificateRequest.create(Name.parse("O=Bank A,CN=" + name), PrivateKey.generate(Catalogue.ML_DSA_65));
        stack.client()
                .certificates()
                .issue(IssueCertificateRequest.newBuilder()
                        .setCsr(ByteString.copyFrom(laptop.der()))
                        .setProfile("tls-client")
                        .build());
        Path sheet = Files.writeString(dir.resolve("people.csv"), "Name;Organisation\n" + name + ";Bank A\n");

        JsonNode outcome = stack.cli().json(1, "bulk", sheet);

        assertThat(outcome.at("/rows/0/error").stringValue()).contains(serial.toString(), "affiliation-changed");
        assertThat(stack.client().wallets().contains(name)).isFalse();
    }
}
