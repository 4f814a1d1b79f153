package io.pqtrust.kex;

import static io.pqtrust.pki.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.Candidate;
import io.pqtrust.api.kex.v1.DeliveryState;
import io.pqtrust.api.kex.v1.DepositKeysRequest;
import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.api.kex.v1.ExchangeRecipient;
import io.pqtrust.api.kex.v1.ExchangeServiceGrpc;
import io.pqtrust.api.kex.v1.FindUsersRequest;
import io.pqtrust.api.kex.v1.HostedLogin;
import io.pqtrust.api.kex.v1.KeyServiceGrpc;
import io.pqtrust.api.kex.v1.ListSentExchangesRequest;
import io.pqtrust.api.kex.v1.ListSentExchangesResponse;
import io.pqtrust.api.kex.v1.LoginByNameRequest;
import io.pqtrust.api.kex.v1.LoginByPasswordRequest;
import io.pqtrust.api.kex.v1.SearchUsersRequest;
import io.pqtrust.api.kex.v1.SearchUsersResponse;
import io.pqtrust.api.kex.v1.UserServiceGrpc;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.crypto.Secret;
import io.pqtrust.kit.TestService;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.envelope.KeyConfirmation;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.PrivateKeyFile;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;

/** Searching the directory, listing what was sent, and logging in by name. */
class FindingTest {
    private static final String PASSWORD = "correct horse";

    private static TestService service;
    private static TestConsortium consortium;
    private static TestAuthority issuer;
    private static TestAuthority rival;
    private static TestLedger ledger;

    @BeforeAll
    static void start() {
        service = new TestService(KexService.class);
        consortium = new TestConsortium(service.clock());
        issuer = consortium.issuer();
        rival = consortium.newRoot("CN=Rival Root");
        ledger = new TestLedger(service, consortium);
        ledger.found(rival);
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @BeforeEach
    void beat() {
        ledger.pass(Duration.ofSeconds(1));
    }

    @Test
    void a_prefix_ignores_case_accents_and_spacing_and_stays_text() {
        TestUser zoe = user("CN=Zoë O'Neil");
        TestUser plain = user("CN=ZOE Adams");
        TestUser percent = user("/CN=Z%_\\\\ sale");
        TestUser greek = user("CN=Οδυσσέας");

        assertThat(search("zoe")).containsExactly(serial(plain), serial(zoe));
        assertThat(search(" ZOE\u0308  o'")).containsExactly(serial(zoe));
        assertThat(search("z%")).containsExactly(serial(percent));
        assertThat(search("z%_\\")).containsExactly(serial(percent));
        assertThat(search("ΟΔΥΣ")).containsExactly(serial(greek));
        assertThat(search("%")).isEmpty();
        assertThat(search("z_e")).isEmpty();
        assertThat(search("")).contains(serial(zoe), serial(greek));
    }

    @Test
    void names_that_outgrow_the_index_or_are_missing_are_still_listed() {
        String start = "\ufdfa".repeat(20);
        TestUser first = user("CN=" + start + "a");
        TestUser second = user("CN=" + start + "b");
        TestUser nameless = user("OU=Desk,O=Nameless");

        assertThat(search(start)).containsExactlyInAnyOrder(serial(first), serial(second));
        assertThat(search(start + "b")).containsExactly(serial(second));
        assertThat(search("", "Nameless", 1)).containsExactly(serial(nameless));
    }

    @Test
    void a_search_keeps_within_an_organisation() {
        TestUser north = user("CN=Olga,O=North Bank");
        TestUser south = user("CN=Olga,O=South Bank");
        TestUser domain = user("CN=Olga,DC=north,DC=example");

        assertThat(search("ol")).containsExactlyInAnyOrder(serial(north), serial(south), serial(domain));
        assertThat(search("ol", "north bank", 1)).containsExactly(serial(north));
        assertThat(search("", "O=South Bank", 1)).containsExactly(serial(south));
        assertThat(search("ol", "DC=north,DC=example", 1)).containsExactly(serial(domain));
        assertRefused(ProblemCode.INVALID_NAME, "not an organisation", () -> search("ol", "OU=Desk", 1));
    }

    @Test
    void a_user_is_one_row_and_one_candidate_whatever_the_devices_and_renewals() {
        TestUser laptop = user("CN=Devi");
        TestUser renewed = ledger.anchored(issuer.again(laptop));
        TestUser phone = ledger.anchored(issuer.device(laptop));

        assertThat(search("devi")).containsExactly(serial(phone));
        var found = service.call(
                UserServiceGrpc.getFindUsersMethod(),
                FindUsersRequest.newBuilder().setSubject("Devi").build());
        assertThat(found.getUsersList()).hasSize(1);
        assertThat(found.getMore()).isFalse();

        ledger.commit(issuer.revoke(phone.identity()));
        assertThat(search("devi")).containsExactly(serial(renewed));
        ledger.commit(issuer.revoke(laptop.identity()), issuer.hold(renewed.identity()));
        assertThat(search("devi")).containsExactly(serial(renewed));
        ledger.commit(issuer.revoke(renewed.identity()));
        assertThat(search("devi")).isEmpty();
    }

    @Test
    void a_user_with_two_names_is_one_row() {
        TestUser before = user("CN=Maria Alt");
        Certificate old = before.identity().certificate();
        Registration renamed = issuer.issue(CertificateDraft.identity(
                Name.parse("CN=Maria Neu"),
                old.publicKey(),
                old.userId().orElseThrow(),
                old.notBefore(),
                old.notAfter()));
        Registration kem = issuer.issue(CertificateDraft.kem(
                        renamed.certificate(), before.kemKey().publicKey(), old.notBefore(), old.notAfter()))
                .boundTo(renamed);
        ledger.commit(renamed.toRecord(), kem.toRecord());

        assertThat(search("maria", "", 1))
                .containsExactly(renamed.ref().serial().toString());
        assertThat(search("maria a")).containsExactly(serial(before));
    }

    @Test
    void pages_list_each_user_once_though_names_and_ids_repeat_and_users_renew_meanwhile() {
        List<TestUser> users = List.of(user("CN=Paige"), user("CN=Paige"), user("CN=Paige B"));
        TestUser copy = ledger.anchored(rival.again(users.getFirst()));
        List<String> all = search("paige");
        assertThat(all).hasSize(4).contains(serial(copy)).endsWith(serial(users.getLast()));
        assertThat(search("paige", "", 1)).isEqualTo(all);

        var request = SearchUsersRequest.newBuilder().setPrefix("paige").setLimit(3);
        String cursor = page(request).getNextCursor();
        List<TestUser> renewed = users.stream().map(issuer::again).toList();
        renewed.forEach(ledger::anchored);
        SearchUsersResponse last = page(request.setCursor(cursor));

        assertThat(last.getUsersList()).extracting(Candidate::getSerial).containsExactly(serial(renewed.getLast()));
        assertThat(last.hasNextCursor()).isFalse();
        assertRefused(ProblemCode.INVALID_REQUEST, "cursor", () -> page(request.setPrefix("other")));
        assertRefused(ProblemCode.INVALID_REQUEST, "cursor", () -> page(request.setCursor("a.b.c")));
        assertRefused(ProblemCode.INVALID_REQUEST, "at most 500", () -> page(request.setLimit(501)));
    }

    @Test
    void a_page_gives_up_among_many_leavers_and_the_next_goes_on() {
        ledger.commit(IntStream.range(0, 205)
                .mapToObj(number -> issuer.user(
                        "CN=Gone " + number,
                        consortium.now().minus(Duration.ofHours(1)),
                        consortium.now().minusSeconds(1)))
                .map(leaver -> leaver.identity().toRecord())
                .toArray(LedgerRecord[]::new));
        TestUser stayed = user("CN=Gone Nowhere");

        SearchUsersResponse first =
                page(SearchUsersRequest.newBuilder().setPrefix("gone").setLimit(1));

        assertThat(first.getUsersList()).isEmpty();
        assertThat(first.hasNextCursor()).isTrue();
        assertThat(search("gone", "", 1)).containsExactly(serial(stayed));
    }

    @Test
    void a_page_reads_only_its_own_part_of_an_index() {
        String query = StatementLog.during(() -> search("plan")).stream()
                .filter(statement -> statement.contains("SELECT DISTINCT search_name"))
                .findFirst()
                .orElseThrow();
        for (int parameter = 1; query.contains("?"); parameter++) {
            query = query.replaceFirst("\\?", "\\$" + parameter);
        }
        String prepare = "PREPARE page AS " + query;
        JdbcTemplate database = service.bean(JdbcTemplate.class);
        List<String> plan = new ArrayList<>();

        service.inTransaction(() -> {
            database.execute("""
                    INSERT INTO identities (ref, user_id, position, terms, search_name, search_organisation)
                    SELECT 'filler ' || n, gen_random_uuid(), n, '{}', convert_to('N' || n, 'UTF8'), ''
                    FROM generate_series(1, 20000) n;
                    ANALYZE identities""");
            database.execute(prepare);
            plan.addAll(database.queryForList(
                    "EXPLAIN ANALYZE EXECUTE page('N', gen_random_uuid(), 'O', 251)", String.class));
            database.execute("DEALLOCATE page; DELETE FROM identities WHERE ref LIKE 'filler %'");
        });

        assertThat(String.join("\n", plan))
                .containsPattern("Index Only Scan .*actual .* rows=251\\b")
                .doesNotContain("Sort");
    }

    @Test
    void the_users_and_envelopes_that_an_earlier_release_stored_are_listed() throws IOException {
        TestUser old = user("CN=Vintage,O=Old Bank");
        SealedEnvelope envelope = consortium.envelope(old, old, user("CN=Other"));
        ledger.commit(envelope.toRecord());
        JdbcTemplate database = service.bean(JdbcTemplate.class);
        database.execute("""
                ALTER TABLE identities DROP search_name, DROP search_organisation;
                DROP FUNCTION list_as_sent CASCADE;
                DROP TABLE sent_envelopes""");

        database.execute(new ClassPathResource("db/migration/V1.21__finding.sql").getContentAsString(UTF_8));

        assertThat(sent(old, 0, "").getExchangesList())
                .extracting(Exchange::getId)
                .containsExactly(envelope.id().toString());
        assertRefused(ProblemCode.UNAVAILABLE, "being indexed", () -> search("vint"));
        await().until(() -> Problems.refusal(() -> search("vint")).isEmpty());

        assertThat(search("vint", "Old Bank", 1)).containsExactly(serial(old));
    }

    @Test
    void every_device_lists_what_its_user_sent_newest_first_with_each_recipients_state() {
        TestUser laptop = user("CN=Sender");
        TestUser phone = ledger.anchored(issuer.device(laptop));
        TestUser reader = user("CN=A Reader");
        TestUser leaver = user("CN=B Leaver");
        Secret key = Secret.random();
        SealedEnvelope first = consortium.envelope(key, "", laptop, reader, leaver);
        SealedEnvelope second = consortium.envelope(phone, reader);
        ledger.commit(first.toRecord(), consortium.envelope(reader, laptop).toRecord(), second.toRecord());
        ledger.send(laptop, consortium.envelope(laptop, reader));
        ledger.commit(
                KeyConfirmation.sign(
                                consortium.id(),
                                first.id(),
                                key,
                                reader.identity(),
                                reader.identityKey(),
                                consortium.now())
                        .toRecord(),
                issuer.revoke(leaver.identity()),
                issuer.heartbeat());

        ListSentExchangesResponse newest = sent(laptop, 1, "");
        ListSentExchangesResponse older = sent(phone, 1, newest.getNextCursor());

        assertThat(newest.getExchangesList())
                .extracting(Exchange::getId)
                .containsExactly(second.id().toString());
        assertThat(older.getExchangesList())
                .extracting(Exchange::getId)
                .containsExactly(first.id().toString());
        assertThat(older.hasNextCursor()).isFalse();
        assertThat(older.getExchanges(0).getRecipientsList())
                .noneMatch(ExchangeRecipient::hasConfirmation)
                .extracting(ExchangeRecipient::getState)
                .containsExactly(DeliveryState.DELIVERY_STATE_CONFIRMED, DeliveryState.DELIVERY_STATE_DEVICE_GONE);
        assertThat(sent(ledger.anchored(rival.again(laptop)), 0, "").getExchangesList())
                .isEmpty();

        ledger.pass(SealedEnvelope.MAX_LIFETIME.plusSeconds(1));
        assertThat(sent(laptop, 0, "").getExchangesList())
                .extracting(exchange -> exchange.getRecipients(0).getState())
                .containsExactly(DeliveryState.DELIVERY_STATE_EXPIRED, DeliveryState.DELIVERY_STATE_CONFIRMED);
    }

    @Test
    void a_page_of_sent_envelopes_ends_early_where_their_confirmations_are_large() {
        TestUser sender = user("CN=Bulk Sender");
        SealedEnvelope large = consortium.envelope(sender, sender);
        SealedEnvelope small = consortium.envelope(sender, sender);
        ledger.commit(large.toRecord(), small.toRecord());
        service.jdbc()
                .sql("UPDATE inboxes SET confirmation = ? WHERE envelope = ?")
                .param(large.signed().toBuilder()
                        .setPayload(ByteString.copyFrom(new byte[3 << 20]))
                        .build()
                        .toByteArray())
                .param(large.id().toString())
                .update();

        ListSentExchangesResponse first = sent(sender, 0, "");

        assertThat(first.getExchangesList())
                .extracting(Exchange::getId)
                .containsExactly(small.id().toString());
        assertThat(sent(sender, 0, first.getNextCursor()).getExchangesList())
                .extracting(Exchange::getId)
                .containsExactly(large.id().toString());
    }

    @Test
    void a_name_logs_in_its_one_hosted_user_whatever_the_namesakes_and_devices() {
        TestUser leaver = hosted(user("CN=Hana,O=Bank A"));
        ledger.commit(issuer.revoke(leaver.identity()), issuer.heartbeat());
        user("CN=Hana,O=Bank B");
        TestUser hana = hosted(user("CN=Hana,O=Bank A"));
        assertThat(login("hana", PASSWORD).getUser().getSerial()).isEqualTo(serial(hana));

        hosted(user("CN=Hana,OU=Desk,O=Bank A"));
        TestUser phone = hosted(ledger.anchored(issuer.device(hana)));
        assertRefused(ProblemCode.CHALLENGE_FAILED, "whole subject", () -> login("Hana", PASSWORD));
        assertThat(login("O=bank a,CN=HANA", PASSWORD).getUser().getSerial()).isEqualTo(serial(phone));
    }

    @Test
    void a_name_still_logs_in_once_the_deposited_certificate_has_been_renewed_and_has_expired() {
        TestUser user = hosted(ledger.anchored(issuer.user(
                "CN=Yearly", consortium.now().minusSeconds(60), consortium.now().plus(Duration.ofDays(40)))));
        Certificate old = user.identity().certificate();
        Registration renewed = issuer.issue(CertificateDraft.identity(
                old.subject(),
                old.publicKey(),
                old.userId().orElseThrow(),
                old.notBefore(),
                old.notAfter().plus(Duration.ofDays(40))));
        ledger.commit(renewed.toRecord());
        ledger.pass(Duration.ofDays(41));

        assertThat(login("Yearly", PASSWORD).getUser().getSerial())
                .isEqualTo(renewed.ref().serial().toString());
    }

    @Test
    void a_refusal_does_not_tell_which_names_exist() {
        user("CN=Unhosted");
        hosted(user("CN=Hosted,O=Only One"));
        TestUser held = hosted(user("CN=Held"));
        ledger.commit(issuer.hold(held.identity()), issuer.heartbeat());
        String unknown = refusal("Nobody", "a wrong guess");

        assertThat(List.of("Unhosted", "Hosted", "Held"))
                .allSatisfy(name -> assertThat(refusal(name, "a wrong guess")).isEqualTo(unknown));
        assertThat(refusal("O=Only One", PASSWORD)).isEqualTo(unknown);
        assertRefused(ProblemCode.CERTIFICATE_HELD, serial(held), () -> login("Held", PASSWORD));
    }

    @Test
    void guesses_by_any_spelling_and_by_serial_share_one_limit() {
        TestUser user = hosted(user("CN=Lockable,O=Bank A"));
        var bySerial = LoginByPasswordRequest.newBuilder().setSerial(serial(user));
        String wrong = refusal("Lockable", "a wrong guess");
        List.of("LOCKABLE", "CN=Lockable,O=Bank A").forEach(name -> refusal(name, "a wrong guess"));
        for (int guess = 0; guess < 2; guess++) {
            assertRefused(ProblemCode.CHALLENGE_FAILED, "wrong", () -> login(bySerial.setPassword("a wrong guess")));
        }

        assertThat(refusal("Lockable", PASSWORD)).isEqualTo(wrong);
        assertRefused(ProblemCode.TOO_MANY_GUESSES, "5 wrong", () -> login(bySerial.setPassword(PASSWORD)));

        ledger.pass(Duration.ofMinutes(15));
        assertThat(login("Lockable", PASSWORD).getToken()).isNotEmpty();
    }

    private static TestUser user(String subject) {
        return ledger.anchored(issuer.user(subject));
    }

    private static String serial(TestUser user) {
        return user.identity().ref().serial().toString();
    }

    private static SearchUsersResponse page(SearchUsersRequest.Builder request) {
        return service.call(UserServiceGrpc.getSearchUsersMethod(), request.build());
    }

    private static List<String> search(String prefix) {
        return search(prefix, "", 0);
    }

    private static List<String> search(String prefix, String within, int pageSize) {
        var request = SearchUsersRequest.newBuilder()
                .setPrefix(prefix)
                .setWithin(within)
                .setLimit(pageSize);
        List<String> serials = new ArrayList<>();
        do {
            SearchUsersResponse page = page(request);
            page.getUsersList().forEach(user -> serials.add(user.getSerial()));
            request.setCursor(page.getNextCursor());
        } while (!request.getCursor().isEmpty());
        return serials;
    }

    private static ListSentExchangesResponse sent(TestUser user, int limit, String cursor) {
        return service.call(
                ExchangeServiceGrpc.getListSentExchangesMethod(),
                ListSentExchangesRequest.newBuilder()
                        .setLimit(limit)
                        .setCursor(cursor)
                        .build(),
                ledger.login(user));
    }

    private static TestUser hosted(TestUser user) {
        service.jdbc().sql("DELETE FROM kit.outbox").update();
        ledger.deposit(DepositKeysRequest.newBuilder()
                .setSerial(serial(user))
                .setIdentityKey(ByteString.copyFromUtf8(PrivateKeyFile.unencrypted(user.identityKey())))
                .setKemKey(ByteString.copyFromUtf8(PrivateKeyFile.unencrypted(user.kemKey())))
                .setPassword(PASSWORD)
                .build());
        return user;
    }

    private static HostedLogin login(String name, String password) {
        return service.call(
                KeyServiceGrpc.getLoginByNameMethod(),
                LoginByNameRequest.newBuilder()
                        .setName(name)
                        .setPassword(password)
                        .build(),
                null);
    }

    private static void login(LoginByPasswordRequest.Builder request) {
        service.call(KeyServiceGrpc.getLoginByPasswordMethod(), request.build(), null);
    }

    private static String refusal(String name, String password) {
        ProblemException refusal = catchThrowableOfType(ProblemException.class, () -> login(name, password));
        assertThat(refusal.is(ProblemCode.CHALLENGE_FAILED))
                .as(refusal.detail())
                .isTrue();
        return refusal.detail();
    }
}
