package io.pqtrust.e2e;

import static io.pqtrust.e2e.Stack.serial;
import static io.pqtrust.e2e.Timeouts.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ListExchangesRequest;
import io.pqtrust.api.record.v1.PrekeyKind;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.HostedSession;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.pki.envelope.EnvelopeId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The programs in examples/, as a reader runs them; {@link ReplicasGuideIT} runs the hand-over. They need the programs in JAVA_17 and PYTHON, and curl and jq. */
@StackTest
@Tag("openssl")
class ExamplesIT {
    private static final Path EXAMPLES = Stack.CHECKOUT.resolve("examples");

    private final Stack stack;

    ExamplesIT(Stack stack) {
        this.stack = stack;
    }

    @Test
    void the_library_lends_its_book_until_a_reader_lapses() {
        ProcessResult example = run(program("JAVA_17"), "-jar", EXAMPLES.resolve("library/target/library.jar"));

        String reads = " reads: Chapter 1. The lattice was quiet that evening.";
        assertThat(example.exited(0).out().lines())
                .containsExactly(
                        "January's key went to 2 of 2 readers",
                        "ada" + reads,
                        "ben" + reads,
                        "ben cannot prove funds for February",
                        "February's key went to 1 of 2 readers",
                        "ada" + reads,
                        "ben cannot open the book (not-a-party)");
    }

    @Test
    void an_application_that_speaks_rest_gets_no_netty() throws IOException {
        try (var jar =
                new JarFile(EXAMPLES.resolve("library/target/library.jar").toFile())) {
            assertThat(jar.getManifest().getMainAttributes().getValue("Class-Path"))
                    .contains("pqtrust-client")
                    .doesNotContain("netty", "grpc-core");
        }
    }

    @Test
    void curl_goes_from_enrolment_to_a_shared_key() {
        assertThat(run(EXAMPLES.resolve("curl/walkthrough.sh")).exited(0).out())
                .contains("from CN=Alice Curl,O=Bank A, for customer file 1047", "Both hold the same 32-byte key");
    }

    @Test
    void python_exchanges_keys_both_ways_with_a_user_of_the_sdk() {
        UnlockedWallet user = stack.enroll("bob");
        Session bob = stack.session(user);
        CompletableFuture<ProcessResult> python = python(user);

        SharedKey received = bob.receive(envelopeFrom(python, bob));
        SharedKey sent = bob.send(received.peer().serial(), "from Java");

        assertThat(python.join().out())
                .contains(
                        "Sent the key with the fingerprint " + received.fingerprint(),
                        "Received the key with the fingerprint " + sent.fingerprint(),
                        "It is for 'from Java'");
        assertThat(received.context()).isEqualTo("from Python");
        assertThat(List.of(received, sent)).allMatch(SharedKey::isForwardSecret);
        await("Python's confirmation")
                .until(() -> bob.confirmedBy(sent.id(), sent.key()).size() == 1);
    }

    @Test
    void python_reaches_both_devices_of_a_user_and_takes_an_answer_from_the_second() {
        UnlockedWallet user = stack.enroll("bob");
        Session laptop = stack.session(user);
        String name = stack.name("phone");
        String code = stack.client().devices(laptop).invite().code();
        stack.client().enroll(name, EnrollmentOptions.ofCode(code));
        Session phone = stack.client().session(name);
        CompletableFuture<ProcessResult> python = python(user);

        SharedKey received = phone.receive(envelopeFrom(python, phone));
        SharedKey sent = phone.send(received.peer().serial());

        assertThat(laptop.receive(received.id()).key()).isEqualTo(received.key());
        assertThat(received.recipientCount()).isEqualTo(1);
        assertThat(python.join().out()).contains("Received the key with the fingerprint " + sent.fingerprint());
    }

    @Test
    void python_uses_a_fallback_prekey() {
        UnlockedWallet user = stack.enroll("phone");
        char[] password = "password of the phone".toCharArray();
        stack.client().hostedKeys().deposit(user.wallet().name(), password);
        HostedSession hosted = stack.client().hostedKeys().login(serial(user), password);
        CompletableFuture<ProcessResult> python = python(user);

        HostedSession.Key received = hosted.decapsulate(envelopeFrom(python, stack.session(user)));
        hosted.encapsulate(received.peers().getFirst().getSerial(), "");

        assertThat(received.prekeyKind()).isEqualTo(PrekeyKind.PREKEY_KIND_FALLBACK);
        assertThat(python.join().out())
                .contains(
                        "Sent the key with the fingerprint " + received.cipher().fingerprint());
    }

    private CompletableFuture<ProcessResult> python(UnlockedWallet peer) {
        return CompletableFuture.supplyAsync(
                () -> run(
                                program("PYTHON"),
                                "-B",
                                EXAMPLES.resolve("python/exchange.py"),
                                "CN=Pythia,O=Bank C",
                                serial(peer))
                        .exited(0),
                Thread::startVirtualThread);
    }

    private static EnvelopeId envelopeFrom(CompletableFuture<ProcessResult> python, Session recipient) {
        List<Exchange> inbox = await("Python's envelope")
                .failFast(() -> python.getNow(null) != null)
                .until(
                        () -> recipient
                                .inbox(ListExchangesRequest.getDefaultInstance())
                                .getExchangesList(),
                        found -> !found.isEmpty());
        return EnvelopeId.parse(inbox.getFirst().getId());
    }

    static String program(String variable) {
        String program = System.getProperty(variable, System.getenv(variable));
        assertThat(program)
                .as("the variable or property %s must name a program; .ci/run openssl sets it", variable)
                .isNotBlank();
        return program;
    }

    private ProcessResult run(Object... command) {
        return ProcessResult.run(
                Stream.of(command).map(String::valueOf).toList(),
                stack.cli().with("PATH", System.getenv("PATH")).environment());
    }
}
