package io.pqtrust.pki.chain;

import static io.pqtrust.api.ProblemCode.BAD_SIGNATURE;
import static io.pqtrust.api.ProblemCode.INVALID_CHAIN;
import static io.pqtrust.api.ProblemCode.STALE_STATUS;
import static io.pqtrust.api.ProblemCode.UNTRUSTED;
import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.TrustList;
import io.pqtrust.pki.Mutations;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Heartbeats;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.trust.Trust;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a client concludes from a service that may lie. */
class EvidenceVerifierTest {
    private static final Instant NOW = Instant.parse("2027-01-31T12:00:00Z");
    private static final Duration MAX_AGE = Heartbeats.DEFAULT_MAX_AGE;

    private final TestConsortium consortium = new TestConsortium(Clock.fixed(NOW, ZoneOffset.UTC));
    private final Consortium pinned = consortium.trustList();
    private final TestUser bob = consortium.user("Bob");
    private final Evidence honest = consortium.evidence(bob);

    @Test
    void honest_evidence_verifies_under_the_trust_list_or_the_bare_root() {
        Trust root = Trust.ofRoots(List.of(consortium.root().certificate()));

        assertThat(verify(honest, NOW).requireKem().leaf()).isEqualTo(bob.identity());
        assertThat(EvidenceVerifier.of(honest, root)
                        .verify(bob.kem().ref().serial(), NOW, MAX_AGE)
                        .leaf())
                .isEqualTo(bob.kem());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void no_revocation_that_a_heartbeat_covers_can_be_hidden(int depth) {
        Registration revoked = List.of(
                        bob.kem(),
                        bob.identity(),
                        consortium.issuer().registration(),
                        consortium.root().registration())
                .get(depth);
        (depth < 2 ? consortium.issuer() : consortium.root()).revoke(revoked);
        Evidence withOldProofs = consortium.evidence(bob).toBuilder()
                .addAllProofs(honest.getProofsList())
                .build();

        assertRefused(UNTRUSTED, "no proof that " + revoked.certificate(), () -> verify(withOldProofs, NOW));
    }

    @Test
    void evidence_from_before_a_revocation_serves_only_until_the_bound() {
        assertThat(verify(honest, NOW.plus(MAX_AGE)).leaf()).isEqualTo(bob.kem());

        assertRefused(
                STALE_STATUS,
                "may be missing",
                () -> verify(honest, NOW.plus(MAX_AGE).plusSeconds(1)));
        assertRefused(STALE_STATUS, "may be missing", () -> verify(honest, NOW.minus(Duration.ofMinutes(6))));
    }

    @Test
    void a_heartbeat_cannot_be_left_out_or_signed_by_another() {
        Signed forged =
                Purpose.HEARTBEAT.sign(consortium.id(), Heartbeats.read(honest.getHeartbeats(0)), bob.identityKey());

        assertRefused(
                UNTRUSTED,
                "no heartbeat",
                () -> verify(honest.toBuilder().removeHeartbeats(0).build(), NOW));
        assertRefused(
                BAD_SIGNATURE,
                "does not verify",
                () -> verify(honest.toBuilder().setHeartbeats(0, forged).build(), NOW));
    }

    @Test
    void only_an_offline_root_need_not_send_heartbeats() {
        assertRefused(
                UNTRUSTED,
                "no heartbeat",
                () -> verify(honest.toBuilder().removeHeartbeats(1).build(), NOW));
        TrustList.Builder next = consortium.nextList();
        next.getRootsBuilder(0).setOffline(true);
        consortium.adopt(next);

        assertThat(verify(
                                consortium.evidence(bob).toBuilder()
                                        .removeHeartbeats(1)
                                        .build(),
                                NOW)
                        .leaf())
                .isEqualTo(bob.kem());
    }

    @Test
    void another_user_cannot_be_passed_off_as_the_one_asked_for() {
        TestUser mallory = consortium.user("Bob");
        Evidence.Builder evidence = consortium.evidence(mallory).toBuilder();
        assertRefused(UNTRUSTED, "holds 0 certificates", () -> verify(evidence.build(), NOW));

        evidence.getCertificatesBuilder(0).setId(bob.kem().ref().toId());
        assertRefused(INVALID_CHAIN, "another serial", () -> verify(evidence.build(), NOW));

        evidence.setCertificates(0, bob.kem().boundTo(mallory.identity()).toProto());
        assertRefused(INVALID_CHAIN, "does not belong", () -> verify(evidence.build(), NOW));
    }

    @Test
    void a_new_root_counts_only_with_a_list_that_the_governors_signed() {
        TestAuthority root = consortium.newRoot("CN=Test Root,O=Org1");
        TestUser carol = root.user("Carol");
        TrustList.Builder next = consortium.nextList().addRoots(TestConsortium.trusted(root, TestConsortium.ORG2));
        Evidence forged = consortium.evidence(carol).toBuilder()
                .addTrustLists(Consortium.sign(next.build(), List.of(root.key())))
                .build();
        Function<Evidence, Chain> verify = evidence ->
                EvidenceVerifier.of(evidence, pinned).verify(carol.kem().ref().serial(), NOW, MAX_AGE);

        assertRefused(UNTRUSTED, "is not trusted", () -> verify.apply(consortium.evidence(carol)));
        assertRefused(BAD_SIGNATURE, "governance signatures", () -> verify.apply(forged));
        consortium.adopt(next);
        assertThat(verify.apply(consortium.evidence(carol)).leaf()).isEqualTo(carol.kem());
    }

    @Test
    void evidence_of_another_consortium_is_refused() {
        assertRefused(
                UNTRUSTED,
                "belongs to the consortium other",
                () -> verify(honest.toBuilder().setConsortium("other").build(), NOW));
    }

    @Test
    void a_chain_has_at_most_eight_certificates() {
        TestAuthority seventh = Stream.iterate(consortium.issuer(), ca -> ca.subordinate("CN=Deeper"))
                .skip(5)
                .findFirst()
                .orElseThrow();
        Registration ninth = seventh.subordinate("CN=Eighth").user("Carol").identity();

        assertThat(Chain.verify(seventh.user("Carol").identity(), consortium, pinned.trust())
                        .dependencies())
                .hasSize(8);
        assertRefused(INVALID_CHAIN, "may have 8", () -> Chain.verify(ninth, consortium, pinned.trust()));
    }

    @Property(seed = "17", tries = 300)
    void damaged_evidence_is_refused_or_leads_to_the_same_certificates(@ForAll long seed) {
        Evidence damaged = Mutations.of(honest, new Random(seed));

        Problems.refusal(() -> assertThat(verify(damaged, NOW).dependencies())
                .containsExactlyInAnyOrder(
                        bob.kem(),
                        bob.identity(),
                        consortium.issuer().registration(),
                        consortium.root().registration()));
    }

    private Chain verify(Evidence evidence, Instant now) {
        return EvidenceVerifier.of(evidence, pinned).verify(bob.kem().ref().serial(), now, MAX_AGE);
    }
}
