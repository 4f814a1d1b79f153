package io.pqtrust.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.api.kex.v1.Candidate;
import io.pqtrust.api.kex.v1.DeliveryState;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.client.Directory;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.HostedSession;
import io.pqtrust.client.PendingKey;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.SendOptions;
import io.pqtrust.client.Service;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.client.wallet.UnlockedWallet;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** What the guides show of searching, sending without blocking, the list of what was sent, and logging in by name. */
@StackTest
class FindingIT {
    private static final String PASSWORD = "correct horse battery";

    private final Stack stack;

    FindingIT(Stack stack) {
        this.stack = stack;
    }

    @ParameterizedTest
    @EnumSource(Protocol.class)
    void a_user_is_found_by_a_prefix_sent_many_keys_at_once_and_followed_up(Protocol protocol) {
        String bank = stack.name("Bank");
        String bobsWallet = enroll("CN=Böb 100%,O=" + bank);
        String alicesWallet = enroll("CN=Alice,O=" + bank);
        List<PendingKey> pending;
        try (PqTrust client = stack.clientSettings().protocol(protocol).build()) {
            Session alice = client.session(alicesWallet);
            Directory directory = alice.directory();
            assertThat(directory.search("bob 100%", bank)).hasSize(1);
            assertThat(directory.candidates("Böb 100%").getUsersList()).hasSize(1);
            Candidate listed = directory.search("bo", bank).iterator().next();
            assertThatThrownBy(() -> directory.find(
                            listed.toBuilder().setSubject("CN=Another").build()))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("another subject");
            List<VerifiedUser> to = List.of(directory.find(listed));

            pending = IntStream.range(0, 55)
                    .mapToObj(number -> alice.sendAsync(to, SendOptions.of("file " + number)))
                    .toList();
        }
        assertThat(pending).allMatch(PendingKey::isDone);
        List<SharedKey> keys = pending.stream().map(PendingKey::await).toList();
        Session bob = stack.client(protocol).session(bobsWallet);
        SharedKey received = bob.receive(keys.get(7).id());
        assertThat(received.key()).isEqualTo(keys.get(7).key());
        bob.acknowledge(received);
        stack.awaitSettled();

        Iterable<Exchange> sent = stack.client(protocol).session(alicesWallet).sent();
        assertThat(sent)
                .extracting(Exchange::getId)
                .containsExactlyInAnyOrderElementsOf(
                        keys.stream().map(key -> key.id().toString()).toList());
        assertThat(sent)
                .filteredOn(exchange -> exchange.getRecipients(0).getState() == DeliveryState.DELIVERY_STATE_CONFIRMED)
                .extracting(Exchange::getId)
                .containsExactly(received.id().toString());
        assertThat(bob.sent()).isEmpty();
    }

    @Test
    void the_commands_page_through_users_and_sent_envelopes() {
        String bank = stack.name("Bank");
        String alice = enroll("CN=Bo,O=" + bank);
        UnlockedWallet leaver = stack.client().wallets().unlock(enroll("CN=Bob,O=" + bank));
        Session sender = stack.client().session(alice);
        SharedKey older = sender.send(Stack.serial(leaver));
        SharedKey newer = sender.send(Stack.serial(leaver));

        JsonNode first = stack.cli().json(0, "search", "bo", "--within", bank, "--as", alice, "--limit", 1);
        JsonNode second = stack.cli()
                .json(
                        0,
                        "search",
                        "bo",
                        "--within",
                        bank,
                        "--cursor",
                        first.required("nextCursor").stringValue());
        assertThat(first.findValuesAsString("subject")).containsExactly("CN=Bo,O=" + bank);
        assertThat(second.findValuesAsString("subject")).containsExactly("CN=Bob,O=" + bank);
        assertThat(second.has("nextCursor")).isFalse();

        stack.revoke(leaver);
        stack.awaitSettled();

        assertThat(stack.cli().json(0, "search", "bob", "--within", bank).required("users"))
                .isEmpty();
        JsonNode sent = stack.cli().json(0, "exchange", "sent", "--as", alice, "--limit", 1);
        assertThat(sent.at("/exchanges/0/id").stringValue())
                .isEqualTo(newer.id().toString());
        assertThat(sent.at("/exchanges/0/recipients/0/state").stringValue()).isEqualTo("device-gone");
        assertThat(stack.cli()
                        .run(
                                "exchange",
                                "sent",
                                "--as",
                                alice,
                                "--cursor",
                                sent.required("nextCursor").stringValue())
                        .exited(0)
                        .out())
                .contains(older.id().toString(), "will never be opened", "CN=Bob")
                .doesNotContain(newer.id().toString());
    }

    @Test
    void a_hosted_user_needs_only_a_name_and_a_password(@TempDir Path dir) {
        String name = stack.name("Zoë");
        String subject = "CN=" + name + ",O=Bank A";
        stack.client().hostedKeys().deposit(enroll(subject), PASSWORD.toCharArray());
        Cli cli = stack.cli().with("PQTRUST_HOSTED_PASSWORD", PASSWORD);

        String id = cli.json(0, "hosted", "encapsulate", "--from", name, "--to", subject, "--key-out", dir.resolve("a"))
                .required("id")
                .stringValue();
        cli.json(0, "hosted", "decapsulate", id, "--as", subject, "--key-out", dir.resolve("b"));
        assertThat(dir.resolve("b")).hasSameBinaryContentAs(dir.resolve("a"));

        HostedSession session = stack.client(Protocol.GRPC).hostedKeys().login(name, PASSWORD.toCharArray());
        assertThat(session.sent()).extracting(Exchange::getId).containsExactly(id);
        String token = cli.json(0, "hosted", "login", name, "--audience", "payroll")
                .required("token")
                .stringValue();
        assertThat(stack.client().directory().introspect(token, "payroll")).isPresent();
        Rest anyone = stack.anonymous(Service.KEX);
        Map<String, String> credentials = Map.of("name", name, "password", PASSWORD);
        assertThat(anyone.post("/v1/keys/login", credentials)
                        .json(200)
                        .at("/user/serial")
                        .stringValue())
                .isEqualTo(session.serial().toString());

        cli.json(0, "hosted", "withdraw", name);
        anyone.post("/v1/keys/login", credentials).isProblem(403, "challenge-failed", "the name or the password");
    }

    private String enroll(String subject) {
        String wallet = stack.name("user");
        stack.client().enroll(wallet, EnrollmentOptions.of(subject));
        return wallet;
    }
}
