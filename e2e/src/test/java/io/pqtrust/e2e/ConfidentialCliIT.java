package io.pqtrust.e2e;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Randomness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

@StackTest
@Tag("slow")
class ConfidentialCliIT {
    private final Stack stack;
    private final Cli cli;
    private final String alice;
    private final String bob;

    @TempDir
    Path dir;

    ConfidentialCliIT(Stack stack) {
        this.stack = stack;
        cli = stack.cli();
        alice = stack.enroll("alice").wallet().name();
        bob = stack.enroll("bob").wallet().name();
    }

    @Test
    void a_file_goes_through_the_vault() throws IOException {
        Path file = Files.write(dir.resolve("accounts.bin"), Randomness.bytes(5_000));
        Path copy = dir.resolve("copy.bin");
        String id = cli.json(0, "vault", "put", file, "--as", alice, "--to", bob)
                .required("id")
                .stringValue();

        assertThat(cli.json(0, "vault", "rotate", id, "--as", alice).required("readers"))
                .hasSize(1);
        assertThat(cli.run("vault", "get", id, "--as", bob, "-o", copy)
                        .exited(0)
                        .out())
                .contains("CN=" + alice);
        assertThat(copy).hasSameBinaryContentAs(file);
        assertThat(cli.run("vault", "list", "--as", bob).exited(0).out()).containsPattern(id + " +reader +5000 +1 +1 ");
        assertThat(cli.run("vault", "rotate", id, "--as", alice, "--drop", alice)
                        .exited(2)
                        .err())
                .contains("is not a reader");
        assertThat(cli.json(0, "vault", "rotate", id, "--as", alice, "--drop", bob)
                        .required("epoch")
                        .intValue())
                .isEqualTo(2);
        assertThat(code(cli.json(1, "vault", "get", id, "--as", bob, "-o", copy, "--force")))
                .isEqualTo("not-a-party");
        assertThat(cli.json(0, "vault", "delete", id, "--as", alice)
                        .required("purged")
                        .booleanValue())
                .isTrue();
    }

    @Test
    void a_document_is_attested_by_its_signer_or_from_a_signature_saved_as_text() throws IOException {
        Path document = Files.writeString(dir.resolve("order.txt"), "I order " + UUID.randomUUID());
        Path other = Files.writeString(dir.resolve("other.txt"), "I do not");
        PrivateKey key = PrivateKey.generate(Catalogue.ML_DSA_44);
        Path publicKey = Files.write(dir.resolve("key.der"), key.publicKey().encoded());
        Path signature = Files.writeString(
                dir.resolve("order.sig"),
                Base64.getMimeEncoder().encodeToString(key.sign(Files.readAllBytes(document))),
                UTF_16);

        String id = cli.json(0, "attest", "sign", document, "--as", alice)
                .required("id")
                .stringValue();

        assertThat(cli.run("attest", "show", id, "--document", document)
                        .exited(0)
                        .out())
                .contains("CN=" + alice);
        assertThat(code(cli.json(1, "attest", "show", id, "--document", other))).isEqualTo("altered-file");
        cli.json(
                0, "attest", "verify", document, "--signature", signature, "--key", publicKey, "--as", bob, "--listed");
        assertThat(code(cli.json(
                        1, "attest", "verify", document, "--signature", signature, "--signer", alice, "--as", bob)))
                .isEqualTo("bad-signature");
        assertThat(cli.json(0, "attest", "find", document).required("attestations"))
                .singleElement()
                .satisfies(found ->
                        assertThat(found.required("algorithm").stringValue()).isEqualTo("ML-DSA-44"));
    }

    @Test
    void a_verifier_gets_only_the_proof_that_it_asked_for() {
        Path credential = dir.resolve("balance.credential");
        cli.json(
                0,
                "proof",
                "grant",
                "--as",
                bob,
                "--to",
                alice,
                "--attribute",
                "balance",
                "--value",
                5000,
                "-o",
                credential);
        String nonce = cli.run("proof", "challenge", "--verifier", "shop")
                .exited(0)
                .out()
                .strip();

        ProcessResult proved = cli.run(
                "proof",
                "range",
                credential,
                "--as",
                alice,
                "--at-least",
                1200,
                "--verifier",
                "shop",
                "--nonce",
                nonce);

        assertThat(proved.exited(0).err()).contains("experimental");
        assertThat(cli.json(0, "proof", "inspect", credential, "--as", alice)
                        .required("spent")
                        .booleanValue())
                .isTrue();
        assertThat(check(0, nonce, alice, 1200).at("/range/atLeast").intValue()).isEqualTo(1200);
        assertThat(code(check(1, nonce, alice, 1201))).isEqualTo("bad-proof");
        assertThat(code(check(1, nonce, bob, 1200))).isEqualTo("not-a-party");
        assertThat(code(cli.json(1, "proof", "check", "--verifier", "shop", "--nonce", nonce, "--holder", alice)))
                .isEqualTo("bad-proof");
        String second = stack.name("a-nonce-of-its-own");
        cli.json(0, "proof", "possession", "--as", alice, "--verifier", "shop", "--nonce", second);
        assertThat(code(check(1, second, alice, 0))).isEqualTo("bad-proof");
    }

    private JsonNode check(int status, String nonce, String holder, long atLeast) {
        return cli.json(
                status,
                "proof",
                "check",
                "--verifier",
                "shop",
                "--nonce",
                nonce,
                "--holder",
                holder,
                "--issuer",
                bob,
                "--attribute",
                "balance",
                "--at-least",
                atLeast);
    }

    private static String code(JsonNode result) {
        return result.required("code").stringValue();
    }
}
