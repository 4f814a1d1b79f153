package io.pqtrust.ca.recovery;

import static io.pqtrust.kit.AccessFixture.mint;
import static io.pqtrust.kit.AccessFixture.token;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import com.zaxxer.hikari.HikariDataSource;
import io.pqtrust.api.access.v1.Role;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.CertificateStatus;
import io.pqtrust.api.ca.v1.CodeServiceGrpc;
import io.pqtrust.api.ca.v1.CreateCodeRequest;
import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.api.ca.v1.GetCertificateRequest;
import io.pqtrust.api.ca.v1.GetCrlRequest;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.ca.v1.IssuerServiceGrpc;
import io.pqtrust.api.ca.v1.ListRecoveriesRequest;
import io.pqtrust.api.ca.v1.ListRecoveriesResponse;
import io.pqtrust.api.ca.v1.Recovery;
import io.pqtrust.api.ca.v1.RecoveryServiceGrpc;
import io.pqtrust.api.ca.v1.RenewCertificateRequest;
import io.pqtrust.api.ca.v1.RevocationServiceGrpc;
import io.pqtrust.api.ca.v1.RevokeCertificateRequest;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.event.v1.Placement;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.ca.CaService;
import io.pqtrust.ca.TestDevices;
import io.pqtrust.ca.store.RestoreState;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.kit.AccessFixture;
import io.pqtrust.kit.Sql;
import io.pqtrust.kit.TestService;
import io.pqtrust.kit.auth.BearerToken;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.record.HolderProof;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.status.Heartbeats;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import java.io.IOException;
import java.math.BigInteger;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.cert.X509CRLHolder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The corners of a recovery. Kafka is down, and the test plays the ledger; FaultsIT restores real backups under real load. */
@Tag("slow")
class RecoveryTest {
    private static final RevocationReason STOLEN = RevocationReason.REVOCATION_REASON_KEY_COMPROMISE;
    private static final RevocationReason HOLD = RevocationReason.REVOCATION_REASON_CERTIFICATE_HOLD;
    private static final Map<String, PrivateKey> KEYS = new HashMap<>();
    private static final List<String> TABLES = List.of(
            "certificates",
            "issuers",
            "issuer_keys",
            "statuses",
            "barred_keys",
            "crls",
            "receipt_keys",
            "digest_batches",
            "codes",
            "custody",
            "audit_head",
            "kit.tokens");
    private static final TestService CA =
            new TestService(CaService.class).with("pqtrust.consortium", "test").start();

    @AfterAll
    static void stop() {
        CA.close();
    }

    @Test
    void a_number_whose_status_never_reached_the_ledger_is_filled_and_reported() {
        List<Certificate> users = List.of(issue("identity", ""), issue("identity", ""), issue("identity", ""));
        backUp();
        users.forEach(user -> revoke(user, STOLEN));
        long signed = count("SELECT status_count FROM issuer_keys WHERE issuer = 'default'");
        LedgerRecord heartbeat = await().atMost(Duration.ofMinutes(1))
                .until(
                        () -> {
                            CA.clock().advance(Duration.ofSeconds(3));
                            return CA
                                    .jdbc()
                                    .sql("SELECT record FROM kit.outbox WHERE series LIKE 'heartbeat%'")
                                    .query(Sql.message(LedgerRecord.parser()))
                                    .list()
                                    .stream()
                                    .filter(record -> Heartbeats.read(record.getHeartbeat())
                                                    .getStatusCount()
                                            == signed)
                                    .findFirst();
                        },
                        Optional::isPresent)
                .orElseThrow();
        List<LedgerRecord> lost = restore();

        Recovery report = recover(List.of(lost.get(1), heartbeat));

        assertThat(report.getStatuses()).isEqualTo(1);
        assertThat(report.getLosses().getStatuses()).isEqualTo(2);
        assertThat(users)
                .map(RecoveryTest::status)
                .containsExactly(
                        CertificateStatus.CERTIFICATE_STATUS_ACTIVE,
                        CertificateStatus.CERTIFICATE_STATUS_REVOKED,
                        CertificateStatus.CERTIFICATE_STATUS_ACTIVE);
        revoke(users.getFirst(), STOLEN);
        assertThat(CA.jdbc()
                        .sql(
                                "SELECT DISTINCT number FROM statuses JOIN issuer_keys k ON k.serial = authority WHERE issuer = 'default' ORDER BY number")
                        .query(Long.class)
                        .list())
                .isEqualTo(LongStream.rangeClosed(1, signed + 1).boxed().toList());
    }

    @Test
    void the_next_crl_outnumbers_the_lost_ones_and_lists_even_a_certificate_that_is_lost() throws IOException {
        crl();
        backUp();
        Certificate digest = issue("private", "");
        revoke(digest, STOLEN);
        var serial = new BigInteger(digest.getSerial(), 16);
        CA.clock().advance(Duration.ofSeconds(2));
        X509CRLHolder lost = await().atMost(Duration.ofMinutes(1))
                .until(RecoveryTest::crl, list -> list.getRevokedCertificate(serial) != null);

        recover(restore().stream().filter(LedgerRecord::hasStatus).toList());

        assertThat(crl().getRevokedCertificate(serial)).isNotNull();
        assertThat(number(crl())).isGreaterThan(number(lost));
    }

    @Test
    void a_renewal_rejoins_its_line_and_a_certificate_of_unknown_profile_cannot_be_renewed() {
        Certificate first = issue("identity", "");
        backUp();
        Certificate second = renew(first);
        Certificate stranger = issue("identity", "");

        assertThat(recover(restore()).getCertificates()).isEqualTo(2);

        assertThat(get(first).getRenewedBy()).isEqualTo(second.getSerial());
        revoke(first, STOLEN);
        assertThat(status(second)).isEqualTo(CertificateStatus.CERTIFICATE_STATUS_REVOKED);
        assertThat(get(stranger).getPem()).isEqualTo(stranger.getPem());
        assertThatThrownBy(() -> renew(stranger)).hasMessageContaining("was lost when the CA was restored");
    }

    @Test
    void recovered_devices_keep_their_own_renewals_and_their_inviters() {
        Certificate laptop = issue("identity", "");
        backUp();
        Certificate phone = invite(laptop);
        Certificate renewedLaptop = renew(laptop);
        Certificate tablet = invite(phone);
        Certificate renewedPhone = renew(phone);

        assertThat(recover(restore()).getCertificates()).isEqualTo(4);

        assertThat(List.of(laptop, phone, tablet))
                .map(device -> get(device).getRenewedBy())
                .containsExactly(renewedLaptop.getSerial(), renewedPhone.getSerial(), "");
        Certificate renewedTablet = renew(tablet);
        revoke(phone, STOLEN);
        assertThat(List.of(renewedLaptop, renewedPhone, renewedTablet))
                .map(RecoveryTest::status)
                .containsExactly(
                        CertificateStatus.CERTIFICATE_STATUS_ACTIVE,
                        CertificateStatus.CERTIFICATE_STATUS_REVOKED,
                        CertificateStatus.CERTIFICATE_STATUS_HELD);
    }

    @Test
    void a_recovered_compromise_holds_the_invited_devices_although_their_holds_were_lost() {
        Certificate laptop = issue("identity", "");
        Certificate thief = invite(laptop);
        backUp();
        revoke(laptop, STOLEN);

        recover(restore().stream()
                .filter(record ->
                        record.hasStatus() && Statuses.read(record.getStatus()).getReason() == STOLEN)
                .toList());

        assertThat(status(thief)).isEqualTo(CertificateStatus.CERTIFICATE_STATUS_HELD);
    }

    @Test
    void a_recovered_compromise_bars_its_key_again_but_no_further_than_it_did() {
        PrivateKey stolen = PrivateKey.generate(Catalogue.ML_DSA_65);
        PrivateKey replayed = PrivateKey.generate(Catalogue.ML_DSA_65);
        Certificate victim = issue("identity", "", "CN=Victim", stolen);
        Certificate bystander = issue("identity", "", "CN=Bystander", replayed);
        Certificate forged = issue("identity", "", "CN=Mallory", replayed);
        String confined = mint(CA, token("confined", Role.ROLE_REGISTRAR).addNames("CN=Mallory"), CA.adminToken())
                .getToken();
        backUp();
        revoke(victim, STOLEN);
        CA.call(
                CertificateServiceGrpc.getRevokeCertificateMethod(),
                RevokeCertificateRequest.newBuilder()
                        .setSerial(forged.getSerial())
                        .setReason(STOLEN)
                        .build(),
                confined);

        recover(restore());

        assertThatThrownBy(() -> issue("identity", "", "CN=Thief", stolen)).hasMessageContaining("as compromised");
        assertThatThrownBy(() -> issue("identity", "", "CN=Mallory", replayed)).hasMessageContaining("as compromised");
        assertThat(status(renew(bystander))).isEqualTo(CertificateStatus.CERTIFICATE_STATUS_ACTIVE);
    }

    @Test
    void what_still_waits_in_the_adapter_is_recovered_too() {
        backUp();
        Certificate user = issue("identity", "");
        revoke(user, STOLEN);
        List<LedgerRecord> waiting = restore();

        CA.inTransaction(() -> waiting.forEach(CA.bean(LedgerImporter.class)::deferred));
        answerInquiry();

        assertThat(status(user)).isEqualTo(CertificateStatus.CERTIFICATE_STATUS_REVOKED);
        assertThat(get(user).getAnchor().hasTxId()).isFalse();
    }

    @Test
    void an_issuer_whose_key_is_gone_is_reported_and_can_be_revoked() {
        backUp();
        CA.call(
                IssuerServiceGrpc.getCreateIssuerMethod(),
                CreateIssuerRequest.newBuilder().setName("late").build());
        String key = chain(issue("identity", "late")).get(1).serial().toString();

        Recovery report = recover(restore());

        assertThat(report.getLosses().getIssuerKeysList()).containsExactly(key);
        assertThat(report.getLosses().getOrphanedCertificates()).isEqualTo(1);
        Certificate issuer = Certificate.newBuilder().setSerial(key).build();
        revoke(issuer, STOLEN);
        assertThat(status(issuer)).isEqualTo(CertificateStatus.CERTIFICATE_STATUS_REVOKED);
    }

    @Test
    void a_database_that_moved_whole_keeps_its_codes_and_takes_no_forged_record() {
        Certificate user = issue("identity", "");
        CA.call(
                CodeServiceGrpc.getCreateCodeMethod(),
                CreateCodeRequest.newBuilder().setSubject("CN=Bob").build());
        backUp();
        revoke(user, STOLEN);
        LedgerRecord.Builder forged = restore().getFirst().toBuilder();
        forged.getStatusBuilder()
                .setSignature(ByteString.copyFrom(KEYS.get(user.getSerial()).sign(new byte[1])));
        int before = recoveries().getRecoveriesCount();
        CA.clock().advance(Duration.ofMinutes(1));
        assertThatThrownBy(() -> issue("identity", "")).hasMessageContaining("may have been restored");

        announce(List.of(forged.build()));
        answerInquiry();

        assertThat(recoveries().getRecoveriesCount()).isEqualTo(before);
        assertThat(status(user)).isEqualTo(CertificateStatus.CERTIFICATE_STATUS_ACTIVE);
        assertThat(count("SELECT count(*) FROM codes WHERE NOT cancelled")).isPositive();
    }

    @Test
    void outside_a_comparison_what_a_stolen_key_has_anchored_is_not_taken_in() {
        backUp();
        Certificate stolen = issue("identity", "");
        List<LedgerRecord> records = restore();
        answerInquiry();

        announce(records);

        assertThat(recoveries().getHeld()).isFalse();
        assertThatThrownBy(() -> get(stolen)).hasMessageContaining("has issued no certificate");
    }

    @Test
    void after_a_mere_restart_the_ca_stops_waiting_and_a_late_recovery_keeps_both_sides_revocations() {
        Certificate held = issue("identity", "");
        Certificate revoked = issue("identity", "");
        backUp();
        revoke(held, HOLD);
        revoke(revoked, STOLEN);
        List<LedgerRecord> lost = goBack("server_start = 'epoch'");
        assertThat(recoveries().getHeld()).isTrue();

        CA.clock().advance(Duration.ofSeconds(11));
        revoke(held, STOLEN);
        assertThat(status(revoked)).isEqualTo(CertificateStatus.CERTIFICATE_STATUS_ACTIVE);
        Certificate escaped = renew(revoked);
        announce(lost);
        assertThat(recoveries().getHeld()).isTrue();
        answerInquiry();

        assertThat(List.of(held, revoked, escaped))
                .map(RecoveryTest::status)
                .containsOnly(CertificateStatus.CERTIFICATE_STATUS_REVOKED);
    }

    @Test
    void what_was_signed_while_the_clock_ran_ahead_is_no_sign_of_a_restore_and_no_reason_to_wait() {
        int before = recoveries().getRecoveriesCount();
        issue("identity", "");
        CA.clock().advance(Duration.ofDays(1));
        sql(
                "DELETE FROM kit.outbox; INSERT INTO audit_head_requests DEFAULT VALUES; UPDATE issuer_keys SET heartbeat_count = -1");
        LedgerRecord head = awaitHead();
        List<LedgerRecord> heartbeats = await().atMost(Duration.ofMinutes(1))
                .until(
                        () -> CA.jdbc()
                                .sql("SELECT record FROM kit.outbox WHERE series LIKE 'heartbeat%'")
                                .query(Sql.message(LedgerRecord.parser()))
                                .list(),
                        found -> !found.isEmpty());
        sql("UPDATE standing SET server_start = 'epoch'");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> CA.bean(RestoreState.class)
                        .state(CallContext.internal())
                        .open());

        CA.clock().advance(Duration.ofDays(-1));

        assertThat(recoveries().getHeld()).isFalse();
        await().atMost(Duration.ofMinutes(1))
                .until(() -> CA.jdbc()
                        .sql("SELECT greatest(max(heartbeat_at), max(signed_at)) < ? FROM issuer_keys, audit_head")
                        .param(Sql.time(CA.clock().instant().plus(Duration.ofHours(1))))
                        .query(Boolean.class)
                        .single());
        announce(List.of(head));
        announce(heartbeats);
        answerInquiry();
        assertThat(recoveries().getRecoveriesList()).hasSize(before);
    }

    @Test
    void the_operators_word_starts_one_recovery() {
        CA.call(
                CodeServiceGrpc.getCreateCodeMethod(),
                CreateCodeRequest.newBuilder().setSubject("CN=Carol").build());
        int before = recoveries().getRecoveriesCount();
        try (TestService told =
                CA.replica().with("pqtrust.ca.restore-id", "friday").start()) {
            await().atMost(Duration.ofMinutes(1)).until(() -> recoveries().getHeld());
            answerInquiry();

            assertThat(told.bean(RestoreState.class)
                            .state(CallContext.internal())
                            .isInDoubt())
                    .isFalse();
        }
        assertThat(recoveries().getRecoveriesList()).hasSize(before + 1);
        assertThat(recoveries().getRecoveriesList().getLast().getCancelledCodes())
                .isPositive();
    }

    @Test
    void a_token_that_was_revoked_since_the_backup_works_neither_during_the_recovery_nor_after() {
        String stolen =
                mint(CA, token("stolen", Role.ROLE_ADMIN), CA.adminToken()).getToken();
        backUpAfterHead();
        AccessFixture.revoke(CA, "stolen", CA.adminToken());
        LedgerRecord head = awaitHead();
        restore();

        assertThatThrownBy(() -> mint(CA, token("heir", Role.ROLE_ADMIN), stolen))
                .hasMessageContaining("may have been restored");
        assertThat(recover(List.of(head)).getRevokedTokens()).isPositive();

        assertThatThrownBy(() -> AccessFixture.list(CA, stolen)).hasMessageContaining("stolen was revoked");
        assertThat(AccessFixture.list(CA, CA.adminToken())).isNotEmpty();
    }

    @Test
    void the_first_token_stays_revoked_through_a_restore_and_a_new_value_lets_the_operator_in() {
        String first = CA.adminToken();
        backUpAfterHead();
        AccessFixture.revokeAlone(CA, "bootstrap", first);
        LedgerRecord head = awaitHead();
        restore();
        announce(List.of(head));
        answerInquiry();

        try {
            assertThatThrownBy(() -> AccessFixture.list(CA, first)).hasMessageContaining("bootstrap was revoked");
        } finally {
            CA.close();
            CA.with("pqtrust.admin-token", BearerToken.random("").reveal()).start();
        }
        assertThat(recoveries().getHeld()).isFalse();
    }

    /** The next head is then not due for a minute, unless something asks for it. */
    private static void backUpAfterHead() {
        issue("identity", "");
        sql("DELETE FROM kit.outbox; INSERT INTO audit_head_requests DEFAULT VALUES");
        awaitHead();
        backUp();
        CA.clock().advance(Duration.ofSeconds(1));
    }

    private static LedgerRecord awaitHead() {
        return await().atMost(Duration.ofSeconds(30))
                .until(
                        () -> CA.jdbc()
                                .sql("SELECT record FROM kit.outbox WHERE series = 'audit head'")
                                .query(Sql.message(LedgerRecord.parser()))
                                .optional(),
                        Optional::isPresent)
                .orElseThrow();
    }

    private static void backUp() {
        sql("DELETE FROM kit.outbox; DROP SCHEMA IF EXISTS backup CASCADE; CREATE SCHEMA backup");
        CA.inTransaction(() -> TABLES.forEach(table -> sql("CREATE TABLE " + copyOf(table) + " AS TABLE " + table)));
    }

    private static String copyOf(String table) {
        return "backup." + table.replace('.', '_');
    }

    private static List<LedgerRecord> restore() {
        return goBack("place = 'elsewhere'");
    }

    /** Returns the certificates and statuses that were signed since the backup. */
    private static List<LedgerRecord> goBack(String sign) {
        List<LedgerRecord> since = CA.jdbc()
                .sql("SELECT record FROM kit.outbox WHERE series IS NULL ORDER BY id")
                .query(Sql.message(LedgerRecord.parser()))
                .list();
        HikariDataSource pool = CA.bean(HikariDataSource.class);
        // A restore ends every connection, and here the replica goes too, so that nothing is halfway.
        CA.close();
        try (var connection = DriverManager.getConnection(pool.getJdbcUrl(), pool.getUsername(), pool.getPassword());
                var statement = connection.createStatement()) {
            statement.execute("TRUNCATE kit.outbox, " + String.join(", ", TABLES));
            for (String table : TABLES) {
                statement.execute("INSERT INTO " + table + " OVERRIDING SYSTEM VALUE TABLE " + copyOf(table));
            }
            statement.execute("UPDATE standing SET " + sign);
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
        CA.start();
        await().atMost(Duration.ofMinutes(1))
                .until(() -> CA.bean(RestoreState.class)
                        .state(CallContext.internal())
                        .open());
        return since;
    }

    private static Recovery recover(List<LedgerRecord> ledger) {
        announce(ledger);
        answerInquiry();
        return recoveries().getRecoveriesList().getLast();
    }

    private static void announce(List<LedgerRecord> records) {
        CA.inTransaction(() -> records.forEach(record -> CA.bean(LedgerImporter.class)
                .apply(CommittedEvent.newBuilder()
                        .setChannel("pqtrust")
                        .setOutcome(Outcome.newBuilder().setRecordId(Records.id(record)))
                        .setRecord(record)
                        .setPlacement(Placement.newBuilder().setTxId("tx"))
                        .build())));
    }

    private static void answerInquiry() {
        sql("UPDATE kit.cursors SET inquiry = (SELECT inquiry FROM standing)");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> !CA.bean(RestoreState.class)
                        .state(CallContext.internal())
                        .isInDoubt());
    }

    private static ListRecoveriesResponse recoveries() {
        return CA.call(RecoveryServiceGrpc.getListRecoveriesMethod(), ListRecoveriesRequest.getDefaultInstance());
    }

    private static Certificate issue(String profile, String issuer) {
        return issue(profile, issuer, "CN=Alice", PrivateKey.generate(Catalogue.ML_DSA_65));
    }

    private static Certificate issue(String profile, String issuer, String subject, PrivateKey key) {
        Certificate issued = CA.call(
                CertificateServiceGrpc.getIssueCertificateMethod(),
                IssueCertificateRequest.newBuilder()
                        .setCsr(ByteString.copyFrom(CertificateRequest.create(Name.parse(subject), key)
                                .der()))
                        .setProfile(profile)
                        .setIssuer(issuer)
                        .build());
        KEYS.put(issued.getSerial(), key);
        return issued;
    }

    private static Certificate invite(Certificate inviter) {
        var devices = new TestDevices(CA);
        PrivateKey key = PrivateKey.generate(Catalogue.ML_DSA_65);
        Certificate invited = devices.redeem(devices.invite(inviter, KEYS.get(inviter.getSerial())), key);
        KEYS.put(invited.getSerial(), key);
        return invited;
    }

    private static Certificate renew(Certificate old) {
        PrivateKey key = KEYS.get(old.getSerial());
        CertificateRequest request = CertificateRequest.create(Name.parse(old.getSubject()), key);
        return CA.call(
                CertificateServiceGrpc.getRenewCertificateMethod(),
                RenewCertificateRequest.newBuilder()
                        .setSerial(old.getSerial())
                        .setCsr(ByteString.copyFrom(request.der()))
                        .setSignature(ByteString.copyFrom(
                                key.sign(HolderProof.renewal("test", chain(old).getFirst(), request))))
                        .build());
    }

    private static void revoke(Certificate certificate, RevocationReason reason) {
        CA.call(
                CertificateServiceGrpc.getRevokeCertificateMethod(),
                RevokeCertificateRequest.newBuilder()
                        .setSerial(certificate.getSerial())
                        .setReason(reason)
                        .build());
    }

    private static Certificate get(Certificate certificate) {
        return CA.call(
                CertificateServiceGrpc.getGetCertificateMethod(),
                GetCertificateRequest.newBuilder()
                        .setSerial(certificate.getSerial())
                        .build());
    }

    private static CertificateStatus status(Certificate certificate) {
        return get(certificate).getStatus();
    }

    private static List<io.pqtrust.pki.x509.Certificate> chain(Certificate view) {
        return PkiFile.of(view.getPem().getBytes(UTF_8)).certificates();
    }

    private static X509CRLHolder crl() throws IOException {
        return new X509CRLHolder(CA.call(
                        RevocationServiceGrpc.getGetCrlMethod(),
                        GetCrlRequest.newBuilder().setName("default").build())
                .getCrl()
                .toByteArray());
    }

    private static BigInteger number(X509CRLHolder list) {
        return ASN1Integer.getInstance(list.getExtension(Extension.cRLNumber).getParsedValue())
                .getValue();
    }

    private static long count(String query) {
        return CA.jdbc().sql(query).query(Long.class).single();
    }

    private static void sql(String statements) {
        CA.jdbc().sql(statements).update();
    }
}
