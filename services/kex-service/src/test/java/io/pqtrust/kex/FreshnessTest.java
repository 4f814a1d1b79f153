package io.pqtrust.kex;

import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.kit.TestService;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.chain.EvidenceVerifier;
import io.pqtrust.pki.status.Heartbeats;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.health.registry.HealthContributorRegistry;

/** What health, the gauges and a user's evidence say of each CA. */
class FreshnessTest {
    private static final TestService SERVICE = new TestService(KexService.class);
    private static final TestConsortium CONSORTIUM = new TestConsortium(SERVICE.clock());
    private static final TestAuthority ROOT = CONSORTIUM.root();
    private static final TestAuthority ISSUER = CONSORTIUM.issuer();
    private static final TestAuthority RIVAL = CONSORTIUM.newRoot("CN=Rival Root");
    private static final TestLedger LEDGER = new TestLedger(SERVICE, CONSORTIUM);

    @BeforeAll
    static void start() {
        LEDGER.found(RIVAL);
        LEDGER.pass(Duration.ZERO);
    }

    @AfterAll
    static void stop() {
        SERVICE.close();
    }

    @Test
    void a_fresh_root_does_not_hide_a_stale_issuer() {
        TestUser alice = LEDGER.anchored(ISSUER.user("Alice"));

        passWithHeartbeatsOf(ROOT);

        assertRefused(ProblemCode.STALE_STATUS, "may be missing", () -> LEDGER.login(alice));
        assertThat(health().getStatus()).isEqualTo(Status.DOWN);
        assertThat(health().getDetails()).containsEntry(name(ROOT), "fresh").containsEntry(name(ISSUER), "stale");
        assertThat(age(ISSUER)).hasValueSatisfying(age -> assertThat(age).isGreaterThanOrEqualTo(600));
        assertThat(age(ROOT)).hasValueSatisfying(age -> assertThat(age).isLessThan(180));
    }

    @Test
    void another_members_outage_shows_in_its_gauge_and_leaves_the_service_up() {
        passWithHeartbeatsOf(ROOT, ISSUER);

        assertThat(health().getStatus()).isEqualTo(Status.UP);
        assertThat(age(RIVAL)).hasValueSatisfying(age -> assertThat(age).isGreaterThanOrEqualTo(600));
    }

    @Test
    void an_issuer_that_was_never_heard_from_is_stale_until_it_is_revoked() {
        TestAuthority silent = ROOT.subordinate("CN=Silent");
        LEDGER.commit(silent.record());
        TestUser bob = LEDGER.anchored(silent.user("Bob"));
        passWithHeartbeatsOf(ROOT, ISSUER);

        assertRefused(ProblemCode.STALE_STATUS, "no heartbeat", () -> LEDGER.login(bob));
        assertRefused(ProblemCode.STALE_STATUS, "mark its root as offline", () -> LEDGER.login(bob));
        assertThat(health().getStatus()).isEqualTo(Status.DOWN);
        assertThat(age(silent)).contains(Double.POSITIVE_INFINITY);

        LEDGER.commit(ROOT.revoke(silent.registration()));
        assertThat(health().getStatus()).isEqualTo(Status.UP);
        assertThat(age(silent)).isEmpty();
    }

    @Test
    void evidence_holds_through_a_seeded_run_of_holds_releases_and_revocations() {
        var random = new Random(17);
        TestUser carol = LEDGER.anchored(ISSUER.user("Carol"));
        List<TestUser> others =
                Stream.generate(() -> ISSUER.user("Other")).limit(6).toList();
        passWithHeartbeatsOf(ROOT, ISSUER);

        for (int round = 0; round < 12; round++) {
            SERVICE.clock().advance(Duration.ofSeconds(1));
            LedgerRecord heartbeat = ISSUER.heartbeat();
            // These are ahead of the heartbeat, whose tree must leave them out.
            for (int change = 0; change < 3; change++) {
                var subject = others.get(random.nextInt(others.size())).identity();
                int kind = random.nextInt(9);
                LEDGER.commit(
                        kind == 0 ? ISSUER.revoke(subject) : kind < 5 ? ISSUER.hold(subject) : ISSUER.release(subject));
            }
            LEDGER.commit(heartbeat);

            var evidence = LEDGER.lookUp(carol).getEvidence();
            assertThat(evidence.getHeartbeatsList()).contains(heartbeat.getHeartbeat());
            EvidenceVerifier.of(evidence, CONSORTIUM.trustList())
                    .verify(carol.kem().ref().serial(), CONSORTIUM.now(), Heartbeats.DEFAULT_MAX_AGE);
        }
    }

    private static void passWithHeartbeatsOf(TestAuthority... alive) {
        SERVICE.clock().advance(Duration.ofMinutes(10));
        Stream.of(alive).forEach(authority -> LEDGER.commit(authority.heartbeat()));
    }

    private static Health health() {
        return ((HealthIndicator) SERVICE.bean(HealthContributorRegistry.class).getContributor("freshness")).health();
    }

    private static Optional<Double> age(TestAuthority authority) {
        return Optional.ofNullable(SERVICE.bean(MeterRegistry.class)
                        .find("pqtrust.status.age")
                        .tag("ca", name(authority))
                        .gauge())
                .map(Gauge::value);
    }

    private static String name(TestAuthority authority) {
        return authority.certificate().subject().toString();
    }
}
