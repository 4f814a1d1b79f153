package io.pqtrust.kex;

import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.event.v1.CommittedEvent;
import io.pqtrust.api.kex.v1.Candidate;
import io.pqtrust.api.kex.v1.FindUsersRequest;
import io.pqtrust.api.kex.v1.FindUsersResponse;
import io.pqtrust.api.kex.v1.GetUserRequest;
import io.pqtrust.api.kex.v1.User;
import io.pqtrust.api.kex.v1.UserServiceGrpc;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kit.TestService;
import io.pqtrust.kit.outbox.Projection;
import io.pqtrust.kit.trust.TrustLists;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.record.Records;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Finding users by name and across renewals, in a consortium with two members' CAs. */
class UsersTest {
    private static TestService service;
    private static TestConsortium consortium;
    private static TestAuthority issuer;
    private static TestAuthority rival;
    private static long position;

    @BeforeAll
    static void start() {
        service = new TestService(KexService.class);
        consortium = new TestConsortium(service.clock());
        issuer = consortium.issuer();
        rival = consortium.newRoot("CN=Rival Root");
        consortium.adopt(consortium.nextList().addRoots(TestConsortium.trusted(rival, TestConsortium.ORG2)));
        service.pin(consortium.trustListFile()).start();
        consortium.trustLists().forEach(list -> service.bean(TrustLists.class).follow(list.signed()));
        commit(consortium.root().record(), issuer.record(), rival.record());
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @BeforeEach
    void beat() {
        commit(consortium.root().heartbeat(), issuer.heartbeat(), rival.heartbeat());
    }

    @Test
    void a_name_matches_in_any_case_and_order_and_stays_text() {
        TestUser zoe = anchored(issuer.user("/CN=Zoë O'Neil \\/ {50%},_/O=Bank A"));

        assertThat(named("ZOË  o'neil / {50%},_")).containsExactly(serial(zoe));
        assertThat(named("/O=bank a/CN=Zoë O'Neil \\/ {50%},_")).containsExactly(serial(zoe));
        assertThat(named("Zoë")).isEmpty();
        assertThat(named("%")).isEmpty();
        assertRefused(ProblemCode.INVALID_NAME, "missing", () -> named(" "));
    }

    @Test
    void a_renewed_user_is_one_candidate_and_current_only_once_keys_can_be_sent() {
        TestUser old = anchored(issuer.user("CN=Renate"));
        TestUser renewed = issuer.again(old);

        commit(renewed.identity().toRecord());
        assertThat(named("Renate")).containsExactly(serial(old));
        assertThat(get(old).hasRenewedAs()).isFalse();

        commit(renewed.kem().toRecord());
        assertThat(named("Renate")).containsExactly(serial(renewed));
        assertThat(get(old).getRenewedAs()).isEqualTo(serial(renewed));
        assertThat(get(renewed).hasRenewedAs()).isFalse();
    }

    @Test
    void another_members_copy_of_a_user_id_is_another_user() {
        TestUser real = anchored(issuer.user("CN=Copied"));
        TestUser copy = anchored(rival.again(real));

        assertThat(named("Copied")).containsExactly(serial(copy), serial(real));
        assertThat(get(real).hasRenewedAs()).isFalse();
    }

    @Test
    void a_hold_does_not_hand_a_name_to_a_namesake_but_a_revocation_frees_it() {
        TestUser first = anchored(issuer.user("CN=Kim,O=Bank A"));
        TestUser second = anchored(issuer.user("CN=Kim,O=Bank B"));

        commit(issuer.hold(first.identity()));
        assertThat(named("Kim")).containsExactly(serial(second), serial(first));

        commit(issuer.revoke(first.identity()));
        assertThat(named("Kim")).containsExactly(serial(second));
    }

    @Test
    void a_broad_name_gives_twenty_and_says_that_there_are_more() {
        IntStream.range(0, 21)
                .forEach(n -> commit(
                        issuer.user("CN=Clerk " + n + ",O=Crowd").identity().toRecord()));

        assertThat(find("O=Crowd").getUsersList()).hasSize(20);
        assertThat(find("O=Crowd").getMore()).isTrue();
    }

    private static TestUser anchored(TestUser user) {
        user.records().forEach(UsersTest::commit);
        return user;
    }

    private static void commit(LedgerRecord... records) {
        for (LedgerRecord record : records) {
            CommittedEvent.Builder event =
                    CommittedEvent.newBuilder().setChannel("main").setRecord(record);
            event.getOutcomeBuilder().setRecordId(Records.id(record));
            event.getPlacementBuilder().setPosition(++position).setTime(Timestamps.of(consortium.now()));
            service.inTransaction(() -> service.bean(Projection.class).apply(event.build()));
        }
    }

    private static String serial(TestUser user) {
        return user.identity().ref().serial().toString();
    }

    private static User get(TestUser user) {
        return service.call(
                UserServiceGrpc.getGetUserMethod(),
                GetUserRequest.newBuilder().setSerial(serial(user)).build());
    }

    private static FindUsersResponse find(String name) {
        return service.call(
                UserServiceGrpc.getFindUsersMethod(),
                FindUsersRequest.newBuilder().setSubject(name).build());
    }

    private static List<String> named(String name) {
        return find(name).getUsersList().stream().map(Candidate::getSerial).toList();
    }
}
