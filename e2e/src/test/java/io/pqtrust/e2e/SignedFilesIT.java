package io.pqtrust.e2e;

import static io.pqtrust.e2e.Stack.serial;
import static io.pqtrust.e2e.Timeouts.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.record.v1.PrekeyKind;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.OpenedFile;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.Wallet;
import io.pqtrust.client.wallet.UnlockedWallet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Files with a sender, by the commands of their guide, and on its bad days. */
@StackTest
class SignedFilesIT {
    private static final Pattern WORD = Pattern.compile("'([^']*)'|\\S+");
    private static final Pattern FILE = Pattern.compile("keys|\\S+\\.(pdf|p7m|key|pem|receipt)");

    private final Stack stack;
    private final byte[] content = new byte[300_001];

    @TempDir
    Path dir;

    private UnlockedWallet alice;
    private Wallet bob;
    private Path plain;
    private Path sealed;
    private Path opened;

    SignedFilesIT(Stack stack) {
        this.stack = stack;
        new Random(7).nextBytes(content);
    }

    @BeforeEach
    void enroll() throws IOException {
        alice = stack.enroll("alice");
        String name = stack.name("bob");
        bob = stack.client()
                .enroll(name, EnrollmentOptions.of("CN=" + name + ",O=Bank B"))
                .wallet();
        plain = Files.write(dir.resolve("report.pdf"), content);
        sealed = dir.resolve("report.p7m");
        opened = dir.resolve("opened");
    }

    @Test
    void the_guide_sends_a_file_forgets_its_key_and_proves_a_sender_who_has_left() throws IOException {
        Files.copy(Path.of(stack.setting("PQTRUST_TRUST_LIST")), dir.resolve("trust-list.pem"));
        List<JsonNode> first = follow("# Sending a file", "", stack.cli());
        String id = first.get(0).required("id").stringValue();
        assertThat(Instant.parse(first.get(0).required("expiresAt").stringValue()))
                .isEqualTo(Instant.parse(first.get(1).required("time").stringValue())
                        .plus(Duration.ofDays(30)));
        assertFromAlice(first.get(1));
        assertFromAlice(
                offline().json(0, "open", sealed, "--as", bob.name(), "--from", subject(alice.wallet()), "-o", opened));

        List<JsonNode> keys = follow("## Keeping and forgetting keys", id, stack.cli());
        assertThat(keys.get(0).at("/keys/0/id").stringValue()).isEqualTo(id);
        assertThat(offline().json(0, "file-key", "list", "--as", bob.name()).required("keys"))
                .isEmpty();
        for (String forgotten : List.of("report.p7m", "once.p7m")) {
            assertThat(code(stack.cli()
                            .json(1, "open", dir.resolve(forgotten), "--as", bob.name(), "-o", dir.resolve("never"))))
                    .isEqualTo("prekey-deleted");
        }

        revokeAlice(RevocationReason.REVOCATION_REASON_AFFILIATION_CHANGED);
        List<String> proving = commands("## Proving the sender", "pqtrust");
        run(proving.get(0), id, stack.cli());
        JsonNode proof = run(
                proving.get(1),
                id,
                new Cli(Map.of("PQTRUST_HOME", dir.resolve("a stranger").toString())));
        assertFromAlice(proof);
        assertThat(proof.at("/to/0/subject").stringValue()).isEqualTo(subject(bob));
        assertThat(proof.required("block").longValue())
                .isEqualTo(first.get(0).at("/anchor/block").asLong());

        assertThat(follow("## Anonymous files", id, stack.cli()).get(1).has("from"))
                .isFalse();
        for (String result : List.of("received", "restored", "once", "proven", "unsigned")) {
            assertThat(dir.resolve(result + ".pdf")).hasBinaryContent(content);
        }
    }

    @Test
    void a_file_opens_across_rekeys_and_a_departure_but_only_from_its_sender_and_not_after_a_compromise()
            throws IOException {
        Path late = dir.resolve("late.p7m");
        seal(plain, sealed);
        seal(plain, late);
        String sender = alice.wallet().name();
        stack.cli().json(0, "rekey", sender);
        stack.cli().json(0, "rekey", bob.name());
        alice = stack.client().wallets().unlock(sender);
        revokeAlice(RevocationReason.REVOCATION_REASON_AFFILIATION_CHANGED);

        assertThat(code(open(1, sealed, "--from", bob.name()))).isEqualTo("wrong-sender");
        assertThat(opened).doesNotExist();
        assertThat(open(0, sealed, "--from", sender).at("/from/leftReason").stringValue())
                .isEqualTo("affiliation-changed");
        assertThat(open(0, sealed, "--from", sender).at("/from/leftReason").stringValue())
                .isEqualTo("affiliation-changed");

        revokeAlice(RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);
        assertThat(code(open(1, late))).isEqualTo("certificate-revoked");
        open(0, sealed);
        assertThat(opened).hasBinaryContent(content);
    }

    @Test
    void forgetting_says_when_a_fallback_prekey_is_still_held_for_another_file() throws IOException {
        Path last = dir.resolve("last.p7m");
        while (seal(plain, sealed).prekeyKind() != PrekeyKind.PREKEY_KIND_FALLBACK) {
            Files.delete(sealed);
        }
        seal(plain, last);

        assertThat(open(0, sealed, "--forget").required("forgotten").booleanValue())
                .isFalse();
        assertThat(open(0, last, "--forget").required("forgotten").booleanValue())
                .isTrue();
        assertThat(code(open(1, sealed))).isEqualTo("prekey-deleted");
    }

    @Test
    void replicas_open_one_file_at_once_and_the_sender_sees_one_confirmation() throws Exception {
        SharedKey sent = seal(plain, sealed);
        List<Callable<OpenedFile>> replicas = new ArrayList<>();
        for (int replica = 0; replica < 4; replica++) {
            Path out = dir.resolve("by " + replica);
            replicas.add(() -> {
                try (PqTrust client = stack.clientSettings().build()) {
                    return client.session(bob.name()).files().open(sealed, out);
                }
            });
        }

        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<OpenedFile> result : threads.invokeAll(replicas)) {
                assertThat(result.get().acknowledgementFailure()).isEmpty();
            }
        }

        for (int replica = 0; replica < 4; replica++) {
            assertThat(dir.resolve("by " + replica)).hasBinaryContent(content);
        }
        assertThat(stack.client().session(bob.name()).files().keys().list()).hasSize(1);
        Session sender = stack.session(alice);
        await("the confirmation")
                .until(() -> sender.confirmedBy(sent.id(), sent.key()).size() == 1);
    }

    @Test
    @Tag("openssl")
    void openssl_verifies_the_sender_by_the_guides_commands() throws IOException {
        String id = seal(plain, sealed).id().toString();
        open(0, sealed);
        stack.cli().json(0, "file-key", "export", id, "--as", bob.name(), "--dir", dir.resolve("keys"));
        Files.copy(Path.of(stack.setting("PQTRUST_TRUST")), dir.resolve("root.pem"));
        List<String> commands = commands("## Proving the sender", "openssl");

        commands.forEach(command -> shell(command.replace("ID", id)).exited(0));

        assertThat(dir.resolve("checked.pdf")).hasBinaryContent(content);
        assertThat(dir.resolve("sender.pem"))
                .hasContent(alice.wallet().identity().certificate().pem());
        byte[] signed = Files.readAllBytes(dir.resolve("signed.p7s"));
        signed[1000] ^= 1;
        Files.write(dir.resolve("signed.p7s"), signed);
        assertThat(shell(commands.get(1)).err()).contains("content verify error");
    }

    @Tag("openssl")
    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void openssl_verifies_a_tiny_file(int size) throws IOException {
        SharedKey sent = seal(Files.write(plain, new byte[size]), sealed);
        Files.write(
                Files.createDirectory(dir.resolve("keys")).resolve(sent.id() + ".key"),
                sent.key().reveal());
        Files.copy(Path.of(stack.setting("PQTRUST_TRUST")), dir.resolve("root.pem"));

        commands("## Proving the sender", "openssl")
                .forEach(command ->
                        shell(command.replace("ID", sent.id().toString())).exited(0));

        assertThat(dir.resolve("checked.pdf")).hasSize(size);
    }

    private SharedKey seal(Path file, Path to) throws IOException {
        Session sender = stack.session(alice);
        return sender.files()
                .seal(file, to, List.of(sender.directory().find(bob.identity().serial())));
    }

    private JsonNode open(int status, Path file, Object... more) {
        List<Object> words = new ArrayList<>(List.of("open", file, "--as", bob.name(), "-o", opened, "--force"));
        words.addAll(List.of(more));
        return stack.cli().json(status, words.toArray());
    }

    /** Bob's wallet, and the address of no service. */
    private Cli offline() {
        return new Cli(Map.of("PQTRUST_HOME", stack.home().toString()));
    }

    private void revokeAlice(RevocationReason reason) {
        stack.client().certificates().revoke(serial(alice), reason);
        stack.client().certificates().awaitRevocationAnchored(serial(alice));
        stack.awaitSettled();
    }

    private void assertFromAlice(JsonNode result) {
        assertThat(result.at("/from/subject").stringValue()).isEqualTo(subject(alice.wallet()));
        assertThat(result.at("/from/serial").stringValue())
                .isEqualTo(serial(alice).toString());
        assertThat(result.required("context").stringValue()).isEqualTo("customer 1047");
    }

    private List<JsonNode> follow(String heading, String id, Cli cli) throws IOException {
        return commands(heading, "pqtrust").stream()
                .map(command -> run(command, id, cli))
                .toList();
    }

    /** Runs a line of the guide with this test's users and directory. */
    private JsonNode run(String command, String id, Cli cli) {
        Map<String, String> users = Map.of(
                "alice", alice.wallet().name(),
                "bob", bob.name(),
                "CN=Alice,O=Bank A", subject(alice.wallet()),
                "CN=Bob,O=Bank B", subject(bob));
        return cli.json(
                0,
                WORD.matcher(command.replace("ID", id))
                        .results()
                        .skip(1)
                        .map(word -> word.group(1) == null ? word.group() : word.group(1))
                        .map(word -> FILE.matcher(word).matches() ? dir.resolve(word) : users.getOrDefault(word, word))
                        .toArray());
    }

    private ProcessResult shell(String command) {
        return ProcessResult.run(
                List.of("/bin/sh", "-c", "cd \"$DIR\" && " + command),
                Map.of(
                        "DIR",
                        dir.toString(),
                        "PATH",
                        Path.of(System.getenv("OPENSSL")).getParent() + ":/usr/bin:/bin"));
    }

    private static List<String> commands(String heading, String program) throws IOException {
        List<String> commands = Files.readAllLines(Stack.CHECKOUT.resolve("docs/guides/sealed-files.md")).stream()
                .dropWhile(line -> !line.equals(heading))
                .skip(1)
                .takeWhile(line -> !line.startsWith("## "))
                .filter(line -> line.startsWith(program + " "))
                .toList();
        assertThat(commands).as("the commands under %s", heading).isNotEmpty();
        return commands;
    }

    private static String subject(Wallet wallet) {
        return wallet.identity().certificate().subject().toString();
    }

    private static String code(JsonNode refusal) {
        return refusal.required("code").stringValue();
    }
}
