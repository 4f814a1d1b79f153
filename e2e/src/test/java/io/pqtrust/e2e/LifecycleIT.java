package io.pqtrust.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.api.FieldText;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.Wallet;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What registrars and users do over the years, through the command line. */
@StackTest
@Tag("slow")
class LifecycleIT {
    private final Stack stack;

    @TempDir
    Path dir;

    LifecycleIT(Stack stack) {
        this.stack = stack;
    }

    @Test
    void a_code_is_all_that_a_user_needs() {
        String name = stack.name("dana");
        String code = stack.cli()
                .run("code", "create", "--subject", "O=Bank A,CN=" + name)
                .exited(0)
                .out()
                .strip();
        var bare = new Cli(Map.of("PQTRUST_HOME", stack.home().toString()));

        assertThat(bare.json(2, "enroll", "--code", code).get("code").stringValue())
                .isEqualTo("wallet-password-needed");
        JsonNode enrolled = bare.json(0, "enroll", "--code", code, "--no-password");

        assertThat(enrolled.at("/kem/anchor/state").stringValue()).isEqualTo("anchored");
        assertThat(bare.json(1, "enroll", stack.name("second"), "--code", code, "--no-password")
                        .get("code")
                        .stringValue())
                .isEqualTo("invalid-code");
        assertThat(stack.client()
                        .certificates()
                        .get(Serial.parse(enrolled.at("/identity/serial").stringValue()))
                        .getSubject())
                .isEqualTo("O=Bank A,CN=" + name);
    }

    @Test
    void a_user_renews_rekeys_and_revokes_with_no_token() {
        UnlockedWallet first = stack.enroll("alice");
        String name = first.wallet().name();
        Cli own = stack.cli().with("PQTRUST_TOKEN", "");

        own.json(0, "renew", name);
        UnlockedWallet renewed = stack.client().wallets().unlock(name);
        own.json(0, "rekey", name, "--kem", "ML-KEM-1024");
        UnlockedWallet rekeyed = stack.client().wallets().unlock(name);

        assertThat(renewed.identityKey().publicKey())
                .isEqualTo(first.identityKey().publicKey())
                .isNotEqualTo(rekeyed.identityKey().publicKey());
        assertThat(rekeyed.kemKey().algorithm()).isEqualTo(Catalogue.ML_KEM_1024);
        assertThat(Stream.of(first, renewed, rekeyed).map(this::status))
                .containsExactly("revoked", "revoked", "active");
        exchange(stack.enroll("bob").wallet(), rekeyed.wallet());

        own.json(0, "cert", "revoke", Stack.serial(rekeyed), "--as", name, "--reason", "key-compromise", "--wait");
        assertThat(status(rekeyed)).isEqualTo("revoked");
    }

    @ParameterizedTest
    @ValueSource(strings = {"delegated", "pseudonymous"})
    void such_a_user_exchanges_keys_until_the_kem_certificate_is_revoked(String profile) {
        String name = stack.name(profile);
        Wallet user = stack.client()
                .enroll(name, EnrollmentOptions.of("O=Bank A,CN=" + name).withProfile(profile))
                .wallet();
        Wallet other = stack.enroll("bob").wallet();
        exchange(other, user);
        exchange(user, other);

        stack.client().certificates().revoke(user.kem().serial(), RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);
        stack.client().certificates().awaitRevocationAnchored(user.kem().serial());
        stack.awaitSettled();

        assertThat(stack.client().ledger().verify(user.kem().serial()).getCode())
                .isEqualTo("certificate-revoked");
        assertThatThrownBy(() -> exchange(other, user))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("KEM");
    }

    @Test
    void keys_in_custody_are_recovered_into_a_wallet_that_works() throws IOException {
        String name = stack.name("carol");
        Cli cli = stack.cli().with("PQTRUST_KEY_PASSWORD", StackSecrets.CUSTODY_PASSWORD);
        String serial = cli.json(0, "enroll", name, "--subject", "O=Bank A,CN=" + name, "--custody")
                .at("/identity/serial")
                .stringValue();
        String again = stack.name("carol-again");

        assertThat(cli.with("PQTRUST_KEY_PASSWORD", "a wrong guess")
                        .json(1, "key", "recover", serial, "--wallet", again)
                        .get("error")
                        .stringValue())
                .contains("password is wrong");
        cli.with("PQTRUST_TOKEN", "").json(0, "key", "recover", serial, "--wallet", again);

        exchange(stack.enroll("bob").wallet(), stack.client().wallets().read(again));
    }

    @Test
    void a_bulk_run_reports_each_bad_row_and_can_be_run_again() throws IOException {
        String unit = stack.name("Unit");
        Path sheet = Files.writeString(dir.resolve("people.csv"), """
                Name;Organisation;Department;KEM\r
                Ann %1$s;"Müller, GmbH";%1$s;\r
                =Bo %1$s;Bank A;%1$s;ML-KEM-512\r
                Cy %1$s;Bank A;%1$s;Kyber768\r
                ann %1$s;"Müller, GmbH";%1$s;\r
                """.formatted(unit), Charset.forName("windows-1252"));

        JsonNode first = stack.cli().json(1, "bulk", sheet);
        JsonNode second = stack.cli().json(1, "bulk", sheet);

        assertThat(first.findValuesAsString("outcome")).containsExactly("enrolled", "enrolled", "failed", "failed");
        assertThat(first.at("/rows/3/error").stringValue()).contains("row 2 has the same subject");
        assertThat(second.findValuesAsString("outcome")).containsExactly("existing", "existing", "failed", "failed");
        assertThat(stack.cli()
                        .json(0, "cert", "list", "--subject", "OU=" + unit, "--profile", "identity")
                        .findValuesAsString("serial"))
                .containsExactlyInAnyOrderElementsOf(
                        first.findValuesAsString("serial").subList(0, 2));

        Path report = dir.resolve("codes.csv");
        assertThat(stack.cli()
                        .run("bulk", sheet, "--codes", "-o", report)
                        .exited(1)
                        .out())
                .doesNotContain("pqc1_");
        String codes = Files.readString(report);
        stack.cli().json(1, "bulk", sheet, "--codes", "-o", report);
        assertThat(report).usingCharset(UTF_8).hasContent(codes);
        assertThat(codes).contains("pqc1_", "Müller");
    }

    private String status(UnlockedWallet user) {
        return FieldText.of(
                stack.client().certificates().get(Stack.serial(user)).getStatus());
    }

    private void exchange(Wallet from, Wallet to) {
        SharedKey sent = stack.client().session(from.name()).send(to.identity().serial());
        assertThat(stack.client().session(to.name()).receive(sent.id()).key()).isEqualTo(sent.key());
    }
}
