package io.pqtrust.compatibility;

import static io.pqtrust.compatibility.DataSet.CONTENT;
import static io.pqtrust.compatibility.DataSet.PASSWORD;
import static io.pqtrust.compatibility.History.subject;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Message;
import io.pqtrust.api.Json;
import io.pqtrust.api.access.v1.AuditEntry;
import io.pqtrust.api.access.v1.ListAuditEntriesRequest;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.ListCertificatesResponse;
import io.pqtrust.api.kex.v1.Candidate;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.record.v1.PrekeyKind;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.HeldCredential;
import io.pqtrust.client.HostedSession;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Proofs;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.SealedFiles;
import io.pqtrust.client.Service;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.client.Wallet;
import io.pqtrust.client.audit.AuditListener;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.attest.AttestationId;
import io.pqtrust.pki.attest.DocumentDigest;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.proof.Challenge;
import io.pqtrust.pki.receipt.VerifiedReceipt;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.trust.TrustListDraft;
import io.pqtrust.pki.trust.TrustListFile;
import io.pqtrust.pki.vault.VaultId;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.RevocationList;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Today's services run on the databases that each release left, with an empty Kafka, and today's SDK on its files. */
@ParameterizedClass(name = "{0}")
@MethodSource("io.pqtrust.compatibility.Release#all")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DataSetIT {
    /** For the tests that change what the others read. */
    private static final int LAST = Order.DEFAULT + 1;

    private static final byte[] BYTES = CONTENT.getBytes(UTF_8);

    @Parameter
    Release release;

    private Path work;
    private DataSet data;
    private PastStack stack;
    private PqTrust client;
    private Session alice;
    private Session bob;

    @BeforeParameterizedClassInvocation
    void restore() throws IOException, SQLException {
        data = release.data();
        work = PastStack.workDirectory("release-" + release);
        Dumps.restore(data, DataSet.copy(data.stack(), work.resolve("stack")));
        stack = new PastStack(work, PastStack.OPENED);
        client = stack.client(DataSet.copy(data.home(), work.resolve("home"))).build();
        alice = client.session("alice");
        bob = client.session("bob");
    }

    @AfterParameterizedClassInvocation
    void stop() {
        if (stack != null) {
            stack.close();
        }
    }

    @ParameterizedTest
    @EnumSource
    void the_openapi_document_has_only_grown(Service service) throws IOException {
        Path today = Files.writeString(work.resolve(service + ".json"), stack.openApi(service));

        assertThat(Tools.openApiBreaks(release.openApi(service), today)).isEmpty();
    }

    @Test
    void the_ca_has_every_certificate_with_its_chain_status_and_anchor() throws IOException {
        var recorded = ListCertificatesResponse.newBuilder();
        Json.merge(data.bytes("certificates.json"), recorded, Json.Unknown.REFUSE);

        assertThat(recorded.getCertificatesList())
                .extracting(Certificate::getSerial)
                .contains(data.told("revoked"), data.told("held"), data.told("digest"));
        assertThat(client.certificates().list()).hasSameSizeAs(recorded.getCertificatesList());
        for (Certificate then : recorded.getCertificatesList()) {
            Certificate now = client.certificates().get(Serial.parse(then.getSerial()));
            assertHolds(now, then);
            assertThat(Sha256.hex(now.getPemBytes().toByteArray())).isEqualTo(data.told("sha256." + then.getSerial()));
        }
    }

    @Test
    void the_contracts_and_a_new_crl_know_what_was_revoked() throws IOException {
        RevocationList then = RevocationList.decode(data.bytes("default.crl"));

        assertThat(client.ledger().verify(serial("revoked")).getCode()).isEqualTo("certificate-revoked");
        assertThat(client.ledger().verify(serial("held")).getCode()).isEqualTo("certificate-held");
        assertThat(client.ledger().verify(bob.wallet().kem().serial()).getValid())
                .isTrue();
        PastStack.await("a new CRL")
                .until(() ->
                        crl().number().orElseThrow().compareTo(then.number().orElseThrow()) > 0);
        // Alice's first identity and its KEM certificate were superseded.
        assertThat(crl().size()).isEqualTo(3);
    }

    @Test
    void the_database_the_blocks_and_the_audit_logs_still_agree() throws IOException {
        assertThat(client.recoveries().getRecoveriesList()).isEmpty();
        assertThat(client.auditor().run(AuditListener.NONE).discrepancies()).isEmpty();
        assertThat(client.auditLog(Service.CA)
                        .verify(client.ledger().auditHeads(), Instant.EPOCH)
                        .verdict()
                        .anchored())
                .isPositive();
        for (Service service : Service.values()) {
            assertThat(client.auditLog(service).verifyChain().fault()).isEmpty();
            assertThat(client.auditLog(service).entries(ListAuditEntriesRequest.getDefaultInstance()))
                    .extracting(AuditEntry::getHash)
                    .contains(data.told("log." + service));
        }
    }

    @Test
    void a_plain_and_an_encrypted_wallet_log_in_with_their_keys() {
        assertThat(alice.wallet().isEncrypted()).isFalse();
        assertThat(bob.wallet().isEncrypted()).isTrue();
        for (Session user : List.of(alice, bob)) {
            assertThat(client.directory()
                            .introspect(user.login("payroll").value(), "payroll")
                            .orElseThrow()
                            .getSerial())
                    .isEqualTo(user.wallet().identity().serial().toString());
        }
    }

    @Test
    void a_waiting_envelope_opens_with_its_prekey_and_decrypts_the_data() throws IOException {
        EnvelopeId id = EnvelopeId.parse(data.told("waiting"));
        assertThat(client.ledger().envelope(id).toByteArray()).isEqualTo(data.bytes("waiting.envelope"));
        assertThat(bob.inbox())
                .filteredOn(exchange -> !exchange.getAcknowledged())
                .extracting(Exchange::getId)
                .containsExactly(id.toString());

        SharedKey received = bob.receive(id);

        assertThat(received.key().reveal()).isEqualTo(data.bytes("waiting.key"));
        assertThat(received.isForwardSecret()).isTrue();
        assertThat(received.context()).isEqualTo(CONTENT);
        assertThat(received.peer().serial()).isEqualTo(alice.wallet().identity().serial());
        assertThat(received.decrypt(data.bytes("content.encrypted"))).isEqualTo(BYTES);
    }

    @Test
    void a_wallet_publishes_a_fallback_prekey_when_it_is_next_used() {
        bob.login();

        assertThat(work.resolve("home/wallets/bob.prekeys")).isDirectoryContaining("glob:**.fallback");
        assertThat(bob.inbox()).extracting(Exchange::getPrekeyKind).containsOnly(PrekeyKind.PREKEY_KIND_ONE_TIME);
    }

    @Test
    void its_users_can_be_searched_for_and_its_envelopes_are_listed_as_sent() throws IOException {
        Name subject = bob.wallet().identity().certificate().subject();
        assertThat(alice.directory().search(subject.commonName().orElseThrow()))
                .extracting(Candidate::getSubject)
                .contains(subject.toString());
        assertThat(alice.sent()).extracting(Exchange::getId).contains(data.told("waiting"), data.told("confirmed"));
    }

    @Test
    void a_confirmation_still_proves_its_key() throws IOException {
        assertThat(alice.confirmedBy(EnvelopeId.parse(data.told("confirmed")), Secret.of(data.bytes("confirmed.key"))))
                .extracting(VerifiedUser::serial)
                .containsExactly(bob.wallet().identity().serial());
    }

    @Test
    void a_sealed_file_opens() throws IOException {
        SealedFiles.open(
                data.file("content.sealed"),
                work.resolve("opened"),
                client.wallets().unlock("bob"));

        assertThat(work.resolve("opened")).hasBinaryContent(BYTES);
    }

    @ParameterizedTest
    @ValueSource(strings = {"digest", "revoked"})
    void a_receipt_verifies_and_the_ledger_has_its_block(String name) throws IOException {
        VerifiedReceipt receipt = client.receipts().verify(data.bytes(name + ".receipt"));

        assertThat(receipt.serial()).isEqualTo(data.told(name));
        assertThat(client.receipts().confirm(receipt).getBlocks(0).getNumber())
                .isEqualTo(receipt.content().getBlock());
    }

    @Test
    void a_rotated_vault_record_opens_for_its_owner_and_its_reader_and_rotates_again() throws IOException {
        VaultId id = VaultId.parse(data.told("vault"));

        assertThat(client.vault(alice).get(id).content().toByteArray()).isEqualTo(BYTES);
        assertThat(client.vault(bob).get(id).content().toByteArray()).isEqualTo(BYTES);
        try (PqTrust later = withLaterFormat("vault")) {
            assertThatThrownBy(() -> later.vault(later.session("bob")).get(id))
                    .hasMessageEndingWith(LaterFormatsIT.REFUSAL);
        }
        assertThat(client.vault(alice)
                        .rotate(id, List.of())
                        .record()
                        .getCurrent()
                        .getNumber())
                .isEqualTo(2);
        assertThat(client.vault(alice).get(id).content().toByteArray()).isEqualTo(BYTES);
    }

    @Test
    void an_attestation_is_found_by_its_id_and_by_its_document() throws IOException {
        DocumentDigest document = DocumentDigest.of(BYTES);

        assertThat(client.attestations()
                        .get(AttestationId.parse(data.told("attestation")), document)
                        .getValid())
                .isTrue();
        assertThat(client.attestations().find(document)).hasSize(1);
    }

    @Test
    void a_proof_stands_and_only_the_unspent_credential_makes_another() throws IOException {
        Proofs proofs = client.proofs();
        VerifiedUser issuer = bob.directory().find(subject("Alice"));
        HeldCredential spent = proofs.open(bob, data.bytes("spent.credential"));
        HeldCredential unspent = proofs.open(bob, data.bytes("unspent.credential"));

        assertThat(proofs.outcome(new Challenge("library", data.told("nonce")))
                        .showsAtLeast(issuer, DataSet.ATTRIBUTE, DataSet.BALANCE))
                .isTrue();
        assertThatThrownBy(() -> proofs.proveAtLeast(bob, Challenge.random("library"), spent, 1))
                .hasMessageContaining("has been used");
        try (PqTrust later = withLaterFormat("credentials")) {
            assertThatThrownBy(() ->
                            later.proofs().proveAtLeast(later.session("bob"), Challenge.random("library"), spent, 1))
                    .hasMessageEndingWith(LaterFormatsIT.REFUSAL);
        }
        assertThat(unspent.value()).isEqualTo(DataSet.BALANCE);
        assertThat(proofs.proveAtLeast(bob, Challenge.random("library"), unspent, 1)
                        .showsAtLeast(issuer, DataSet.ATTRIBUTE, 1))
                .isTrue();
    }

    @Test
    void saved_lab_results_are_reported() {
        assertThat(LabCommand.run(0, work, "report", data.file("lab-results.json"), "--json"))
                .containsIgnoringCase("bitcoin");
    }

    @Test
    void a_token_keeps_its_role() throws IOException {
        try (PqTrust auditor = stack.client(work).token(data.told("token")).build()) {
            assertThat(auditor.profiles().get("devices").getValidity()).isEqualTo("30d");
            assertThat(auditor.issuers().get("devices").getPolicy().getAlgorithmsList())
                    .containsExactly("ML-DSA-44");
            assertThatThrownBy(() -> auditor.certificates().issue(History.request("Eve")))
                    .isInstanceOfSatisfying(
                            RefusedException.class,
                            refusal -> assertThat(refusal.code()).isEqualTo("forbidden"));
        }
    }

    @Test
    void a_later_releases_prekey_asks_for_an_upgrade() throws IOException {
        EnvelopeId id = EnvelopeId.parse(data.told("waiting"));
        try (PqTrust later = withLaterFormat("prekeys")) {
            assertThatThrownBy(() -> later.session("bob").receive(id)).hasMessageEndingWith(LaterFormatsIT.REFUSAL);
        }
    }

    @Test
    void events_state_their_version_and_a_later_one_is_passed_over() {
        int port = URI.create(stack.running().setting("PQTRUST_CA_URL")).getPort() + 11;
        Map<String, Object> broker = Map.of("bootstrap.servers", "127.0.0.1:" + port);
        String topic = "pqtrust.records";
        try (var consumer = new KafkaConsumer<>(broker, new ByteArrayDeserializer(), new ByteArrayDeserializer());
                var producer = new KafkaProducer<>(broker, new ByteArraySerializer(), new ByteArraySerializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(each -> new TopicPartition(topic, each.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            ConsumerRecord<byte[], byte[]> first =
                    consumer.poll(Duration.ofMinutes(1)).iterator().next();
            assertThat(first.headers().lastHeader("pqtrust-version").value())
                    .asString(UTF_8)
                    .isEqualTo("1");

            var later = new ProducerRecord<>(topic, first.key(), first.value());
            later.headers().add("pqtrust-version", "2".getBytes(UTF_8));
            assertThat(producer.send(later)).succeedsWithin(Duration.ofMinutes(1));
        }
        PastStack.await("the adapter to say so")
                .untilAsserted(() -> assertThat(work.resolve("stack/logs/ledger-adapter.log"))
                        .content()
                        .contains(LaterFormatsIT.REFUSAL));
    }

    @Test
    @Order(LAST)
    void keys_in_custody_and_hosted_keys_open_with_their_password() {
        UnlockedWallet carol = client.wallets().unlock("carol");
        Serial serial = carol.wallet().identity().serial();
        String recovered =
                client.custody().recover(serial, PASSWORD.toCharArray()).getIdentityKey();
        HostedSession hosted = client.hostedKeys().login(serial, PASSWORD.toCharArray());
        SharedKey sent = PastStack.await("the deposit's fallback prekey")
                .ignoreException(RefusedException.class)
                .until(() -> alice.send(serial), SharedKey::isForwardSecret);

        assertThat(PkiFile.of(recovered.getBytes(UTF_8), () -> Optional.of(PASSWORD.toCharArray()))
                        .privateKey()
                        .publicKey())
                .isEqualTo(carol.identityKey().publicKey());
        assertThat(hosted.decapsulate(sent.id()).key()).isEqualTo(sent.key());
    }

    @Test
    @Order(LAST)
    void the_governance_key_signs_a_change_that_was_waiting() throws IOException {
        PrivateKey governor = PkiFile.of(Files.readAllBytes(data.stack().resolve("secrets/governance-key.pem")))
                .privateKey();
        List<Consortium> pinned = TrustListFile.read(data.bytes("trust-list.pem"));
        TrustListDraft change = TrustListDraft.read(PkiFile.of(data.bytes("unsigned-change.pem")));
        assertThat(change.missingSignatures()).isOne();

        client.governance().submit(change.signedBy(governor));

        assertThat(client.governance().history(pinned))
                .extracting(list -> list.list().getPolicy().getMinimumLevel())
                .containsExactly(1, 2, 1);
    }

    @Test
    @Order(LAST)
    void the_ca_goes_on_with_its_keys_codes_and_counters() throws IOException {
        Wallet dave = client.enroll("dave", EnrollmentOptions.ofCode(data.told("code")))
                .wallet();
        assertThat(dave.identity().chain().subList(1, 3))
                .isEqualTo(alice.wallet().identity().chain().subList(1, 3));
        SharedKey sent = client.session("dave").send(bob.wallet().identity().serial());
        assertThat(bob.receive(sent.id()).key()).isEqualTo(sent.key());

        client.renew("carol");
        client.certificates().release(serial("held"));
        client.certificates().revoke(dave.identity().serial(), RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);
        client.certificates().awaitRevocationAnchored(dave.identity().serial());

        PastStack.await("the release")
                .until(() -> client.ledger().verify(serial("held")).getValid());
        assertThat(client.ledger().verify(dave.kem().serial()).getCode()).isEqualTo("certificate-revoked");
        byte[] receipt =
                client.receipts().get(dave.identity().serial()).getPemBytes().toByteArray();
        assertThat(client.receipts().verify(receipt).certificate())
                .contains(dave.identity().certificate());
        assertThat(client.auditor().run(AuditListener.NONE).discrepancies()).isEmpty();
    }

    @Test
    @Order(LAST)
    void the_stack_supplies_a_wallet_password_though_its_directory_had_none() {
        Path home = work.resolve("new-home");
        try (PqTrust newcomer =
                stack.client(home).walletPasswords(wallet -> Optional.empty()).build()) {
            assertThat(newcomer.enroll("erin", EnrollmentOptions.of("CN=Erin,O=Bank A"))
                            .wallet()
                            .isEncrypted())
                    .isTrue();
        }
        try (PqTrust offline = PqTrust.builder().home(home).build()) {
            assertThat(offline.wallets().unlock("erin").identityKey()).isNotNull();
        }
    }

    private Serial serial(String name) throws IOException {
        return Serial.parse(data.told(name));
    }

    private RevocationList crl() {
        return RevocationList.decode(client.issuers().crl("default"));
    }

    /** A client on a copy of the wallets, in which these files of Bob's claim the next version. */
    private PqTrust withLaterFormat(String kind) throws IOException {
        Path home = DataSet.copy(data.home(), work.resolve("later-" + kind));
        LaterFormatsIT.raiseVersions(home.resolve("wallets/bob." + kind));
        return stack.client(home).build();
    }

    /** A later release may tell more. */
    private static void assertHolds(Message now, Message then) {
        then.getAllFields().forEach((field, value) -> {
            if (value instanceof Message nested) {
                assertHolds((Message) now.getField(field), nested);
            } else if (value instanceof List<?> items && items.getFirst() instanceof Message) {
                assertThat(now.getRepeatedFieldCount(field))
                        .as(field.getFullName())
                        .isEqualTo(items.size());
                for (int at = 0; at < items.size(); at++) {
                    assertHolds((Message) now.getRepeatedField(field, at), (Message) items.get(at));
                }
            } else {
                assertThat(now.getField(field)).as(field.getFullName()).isEqualTo(value);
            }
        });
    }
}
