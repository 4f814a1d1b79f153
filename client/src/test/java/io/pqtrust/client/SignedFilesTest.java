package io.pqtrust.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.api.kex.v1.Delivery;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.pki.cms.FileStatement;
import io.pqtrust.pki.cms.TestSignedFile;
import io.pqtrust.pki.file.PkiFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SignedFilesTest extends ScriptedTest {
    private static final String CONTENT = "pay 100 to Bob";
    private static final String NOTE = "customer 1047,\nZoë";

    @TempDir
    Path dir;

    private Path trust;
    private Path sealed;
    private Path opened;
    private Session alice;
    private Session bob;
    private SharedKey sent;

    @Override
    public PqTrustBuilder settings() {
        return super.settings().trust(trust);
    }

    @BeforeEach
    void seal() throws IOException {
        trust = Files.writeString(
                home.resolve("trust.pem"),
                services.consortium.root().certificate().pem());
        client().enroll("alice", ALICE);
        client().enroll("bob", EnrollmentOptions.of("CN=Bob"));
        alice = client().session("alice");
        bob = client().session("bob");
        sealed = dir.resolve("sealed");
        opened = dir.resolve("opened");
        sent = alice.files()
                .seal(Files.writeString(home.resolve("plain"), CONTENT), sealed, toBob(), SendOptions.of(NOTE));
    }

    @Test
    void a_file_says_who_sent_it_and_then_opens_with_no_call() throws IOException {
        SignedFiles files =
                bob.files().from(ExpectedSender.of(alice.wallet().identity().serial()));
        OpenedFile first = files.open(sealed, opened);
        assertThat(services.callsTo("ConfirmExchange")).hasSize(1);
        services.calls.clear();
        var content = new ByteArrayOutputStream();

        OpenedFile again = files.open(new ByteArrayInputStream(Files.readAllBytes(sealed)), content);

        assertThat(services.callsTo("ReceiveExchange")).isEmpty();
        assertThat(services.callsTo("GetUser")).isEmpty();
        assertThat(opened).hasContent(CONTENT);
        assertThat(content.toString(UTF_8)).isEqualTo(CONTENT);
        assertThat(List.of(first, again)).allSatisfy(file -> {
            assertThat(file.id()).isEqualTo(sent.id());
            assertThat(file.sender()).isEqualTo(alice.wallet().identity().certificate());
            assertThat(file.recipients()).map(Object::toString).containsExactly("CN=Bob");
            assertThat(file.context()).isEqualTo(NOTE);
        });
        assertThat(files.keys().list()).map(FileKey::context).containsExactly(NOTE);
    }

    @Test
    void another_sender_is_refused_before_and_after_the_key_is_kept_and_offline() throws IOException {
        SignedFiles fromBob =
                bob.files().from(ExpectedSender.of(bob.wallet().identity().serial()));
        assertFails(() -> fromBob.open(sealed, opened), "wrong-sender", "CN=Alice");
        assertUntouched();

        bob.files().open(sealed, home.resolve("first"));
        assertFails(() -> fromBob.open(sealed, opened), "wrong-sender", "CN=Alice");
        services.refuse("FindUsers", () -> new UnreachableException("offline", null));
        SignedFiles fromCarol = bob.files().from(ExpectedSender.named("CN=Carol,O=Bank A"));
        assertFails(() -> fromCarol.open(sealed, opened), "wrong-sender", "CN=Alice");
        assertThat(opened).doesNotExist();

        bob.files().from(ExpectedSender.named("CN=Alice,O=Bank A")).open(sealed, opened);
        assertThat(opened).hasContent(CONTENT);
    }

    @Test
    void a_forged_file_releases_nothing_and_leaves_the_envelope_for_the_true_one() throws IOException {
        byte[] whole = Files.readAllBytes(sealed);
        byte[] inside = TestSignedFile.signedDataOf(whole, sent.key());
        byte[] spliced = TestSignedFile.encrypting(inside, sent.id(), sent.key());
        System.arraycopy(TestSignedFile.encrypting(inside, sent.id(), sent.key()), 5000, spliced, 5000, 5000);
        SharedKey other = alice.send(bob.wallet().identity().serial());
        var forgeries = new IdentityHashMap<byte[], String>();
        forgeries.put(Arrays.copyOf(whole, whole.length - 30), "malformed-file");
        forgeries.put(spliced, "altered-file");
        forgeries.put(signedBy(bob.user()), "bad-signature");
        forgeries.put(TestSignedFile.encrypting(inside, other.id(), other.key()), "bad-signature");
        forgeries.put(signedBy(alice.user()), "not-a-party");
        var stream = new ByteArrayOutputStream();

        for (var forgery : forgeries.entrySet()) {
            Files.write(sealed, forgery.getKey());
            assertFails(() -> bob.files().forgetting().open(sealed, opened), forgery.getValue(), "file");
            assertFails(
                    () -> bob.files().open(new ByteArrayInputStream(forgery.getKey()), stream),
                    forgery.getValue(),
                    "file");
            assertUntouched();
        }

        assertThat(stream.size()).isZero();
        assertThat(bob.files().open(Files.write(sealed, whole), opened).id()).isEqualTo(sent.id());
    }

    @Test
    void the_key_is_kept_before_the_envelope_is_acknowledged_and_the_next_opening_confirms() throws IOException {
        services.refuse("ConfirmExchange", () -> {
            throw new AssertionError("the process dies here");
        });
        assertThatThrownBy(() -> bob.files().open(sealed, opened)).hasMessageContaining("dies");
        services.behave();
        services.calls.clear();

        client().session("bob").files().open(sealed, opened);
        client().session("bob").files().open(sealed, opened);

        assertThat(opened).hasContent(CONTENT);
        assertThat(services.callsTo("ConfirmExchange")).hasSize(1);
    }

    @Test
    void a_replica_whose_prekey_another_has_just_deleted_uses_the_kept_key() throws IOException {
        services.alter("ReceiveExchange", Delivery.class, delivery -> {
            services.behave();
            try {
                client().session("bob").files().open(sealed, dir.resolve("by the other"));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return delivery;
        });

        bob.files().open(sealed, opened);

        assertThat(List.of(opened, dir.resolve("by the other")))
                .allSatisfy(file -> assertThat(file).hasContent(CONTENT));
    }

    @Test
    void forgetting_gives_up_the_key_only_once_the_content_is_written() throws IOException {
        Path taken = Files.writeString(home.resolve("taken"), "something else");
        SignedFiles files = bob.files().forgetting();

        assertThatIOException().isThrownBy(() -> files.open(sealed, taken));
        assertFails(
                () -> files.open(new ByteArrayInputStream(Files.readAllBytes(sealed)), OutputStream.nullOutputStream()),
                "invalid-request",
                "may never store");
        assertUntouched();

        assertThat(files.open(sealed, opened).isForgotten()).isTrue();
        assertThat(opened).hasContent(CONTENT);
        assertForgotten();
    }

    @Test
    void forgetting_in_an_outage_keeps_the_key_and_says_so() throws IOException {
        services.refuse("ConfirmExchange", () -> new RefusedException("stale-status", "not now", null));

        OpenedFile file = bob.files().forgetting().open(sealed, opened);

        assertThat(file.acknowledgementFailure()).map(PqTrustException::code).contains("stale-status");
        assertFails(() -> bob.files().keys().forget(sent.id()), "stale-status", "not now");
        assertThat(bob.files().keys().get(sent.id()).key()).isEqualTo(sent.key());
        services.behave();
        bob.files().keys().forget(sent.id());
        assertForgotten();
    }

    @Test
    void forgetting_deletes_the_prekey_of_an_envelope_that_can_no_longer_be_acknowledged() throws IOException {
        Path taken = Files.writeString(home.resolve("taken"), "something else");
        assertThatIOException().isThrownBy(() -> bob.files().open(sealed, taken));
        services.refuse("ReceiveExchange", () -> new RefusedException("certificate-revoked", "revoked", null));

        assertThat(bob.files().keys().forget(sent.id())).isTrue();

        services.behave();
        assertForgotten();
    }

    @Test
    void a_store_that_fails_once_the_only_copy_is_written_does_not_fail_the_call() throws IOException {
        services.refuse("ConfirmExchange", () -> {
            try {
                Files.writeString(home.resolve("wallets/bob.received"), "in the way");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return new RefusedException("stale-status", "not now", null);
        });

        OpenedFile file = bob.files().forgetting().open(sealed, opened);

        assertThat(opened).hasContent(CONTENT);
        assertThat(file.isForgotten()).isFalse();
        assertThat(file.acknowledgementFailure().orElseThrow().getSuppressed())
                .hasExactlyElementsOfTypes(WalletException.class);
    }

    @Test
    void working_through_the_inbox_keeps_the_key_of_a_file_that_has_not_arrived() throws IOException {
        bob.acknowledge(bob.receive(sent.id()));

        bob.files().open(sealed, opened);

        assertThat(opened).hasContent(CONTENT);
    }

    @Test
    void an_exported_key_opens_its_file_with_no_wallet_after_it_is_forgotten() throws IOException {
        bob.files().open(sealed, home.resolve("first"));
        FileKey backup = bob.files().keys().get(sent.id());
        bob.files().forgetting().open(sealed, home.resolve("first"));
        assertForgotten();
        FileVerifier verifier = FileVerifier.trusting(PkiFile.of(Files.readAllBytes(trust)));

        assertFails(
                () -> verifier.from(ExpectedSender.named("CN=Bob")).open(sealed, opened, id -> backup.key()),
                "wrong-sender",
                "CN=Alice");
        verifier.from(ExpectedSender.named("CN=Alice,O=Bank A")).open(sealed, opened, id -> backup.key());

        assertThat(opened).hasContent(CONTENT);
    }

    @Test
    void a_year_later_only_a_key_that_was_fetched_in_time_opens_its_file() throws IOException {
        Path unfetched = home.resolve("unfetched");
        alice.files().seal(home.resolve("plain"), unfetched, toBob());
        bob.files().open(sealed, home.resolve("first"));
        SignedFiles later = services.client(settings().clock(Clock.offset(Clock.systemUTC(), Duration.ofDays(366))))
                .session("bob")
                .files();
        services.refuse("FindUsers", () -> new RefusedException("certificate-expired", "expired", null));

        assertThatThrownBy(() -> later.open(unfetched, opened)).isInstanceOf(RefusedException.class);
        later.from(ExpectedSender.named("CN=Alice,O=Bank A")).open(sealed, opened);

        assertThat(opened).hasContent(CONTENT);
    }

    @Test
    void an_anonymous_file_opens_only_where_that_is_asked_for() throws IOException {
        assertFails(() -> SealedFiles.open(sealed, opened, bob.user()), "wrong-kind-of-file", "has a sender");
        Path anonymous = home.resolve("anonymous");
        SealedFiles.seal(home.resolve("plain"), anonymous, toBob());
        SignedFiles fromAlice =
                bob.files().from(ExpectedSender.of(alice.wallet().identity().serial()));

        assertFails(() -> bob.files().open(anonymous, opened), "wrong-sender", "anonymous");
        assertFails(() -> fromAlice.openEvenIfAnonymous(anonymous, opened), "wrong-sender", "anonymous");
        assertUntouched();

        assertThat(bob.files().openEvenIfAnonymous(anonymous, opened)).isEmpty();
        assertThat(opened).hasContent(CONTENT);
    }

    private List<VerifiedUser> toBob() {
        return List.of(alice.directory().find(bob.wallet().identity().serial()));
    }

    /** The true content and envelope, signed for nobody. */
    private byte[] signedBy(UnlockedWallet signer) throws IOException {
        return TestSignedFile.signing(
                CONTENT.getBytes(UTF_8),
                digest -> FileStatement.of(digest, sent.envelope(), List.of()),
                signer.wallet().identity().chain(),
                signer.identityKey(),
                sent.key());
    }

    private void assertUntouched() {
        assertThat(dir.toFile().list()).containsExactly("sealed");
        assertThat(bob.files().keys().list()).isEmpty();
        assertThat(services.callsTo("ConfirmExchange")).isEmpty();
    }

    private void assertForgotten() {
        assertThat(bob.files().keys().list()).isEmpty();
        assertFails(
                () -> bob.files().open(sealed, home.resolve("never")),
                "prekey-deleted",
                sent.id().toString());
    }
}
