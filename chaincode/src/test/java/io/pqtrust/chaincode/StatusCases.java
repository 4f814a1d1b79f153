package io.pqtrust.chaincode;

import static io.pqtrust.api.ProblemCode.ALREADY_EXISTS;
import static io.pqtrust.api.ProblemCode.BAD_SIGNATURE;
import static io.pqtrust.api.ProblemCode.CERTIFICATE_HELD;
import static io.pqtrust.api.ProblemCode.CERTIFICATE_REVOKED;
import static io.pqtrust.api.ProblemCode.FORBIDDEN;
import static io.pqtrust.api.ProblemCode.MALFORMED_RECORD;
import static io.pqtrust.api.ProblemCode.MISSING_DEPENDENCY;
import static io.pqtrust.api.contract.v1.Verdict.VERDICT_ACCEPTED;
import static io.pqtrust.api.contract.v1.Verdict.VERDICT_DUPLICATE;
import static io.pqtrust.api.contract.v1.Verdict.VERDICT_SUPERSEDED;
import static io.pqtrust.chaincode.Channel.assertDeferred;
import static io.pqtrust.chaincode.Channel.assertRejected;
import static io.pqtrust.pki.TestConsortium.ORG1;
import static io.pqtrust.pki.TestConsortium.ORG2;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.record.v1.Heartbeat;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Heartbeats;
import io.pqtrust.pki.status.Statuses;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Status records and heartbeats. */
abstract class StatusCases {
    private final Channel channel;
    private final TestConsortium consortium;
    private final TestAuthority issuer;

    StatusCases(Channel channel) {
        this.channel = channel;
        consortium = channel.consortium();
        issuer = consortium.issuer();
    }

    @Test
    void revoking_an_identity_revokes_its_kem_certificate() {
        TestUser bob = channel.enrolled("Bob");
        LedgerRecord revocation = issuer.revoke(bob.identity());

        channel.anchor(revocation);

        channel.assertInvalid(bob.identity(), CERTIFICATE_REVOKED, "(key compromise)");
        channel.assertInvalid(
                bob.kem(), CERTIFICATE_REVOKED, "depends on " + bob.identity().certificate());
        assertThat(channel.find(bob.identity()).getStatus()).isEqualTo(revocation.getStatus());
        assertThat(channel.find(bob.kem()).hasStatus()).isFalse();
    }

    @Test
    void revoking_a_kem_certificate_leaves_the_identity_good() {
        TestUser bob = channel.enrolled("Bob");

        channel.anchor(issuer.revoke(bob.kem()));

        channel.assertInvalid(bob.kem(), CERTIFICATE_REVOKED, "was revoked");
        channel.assertValid(bob.identity());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void revoking_any_ancestor_revokes_all_below_it_and_none_above(int depth) {
        TestAuthority root = consortium.newRoot("CN=Doomed Root");
        TestAuthority region = root.subordinate("CN=Region");
        TestAuthority branch = region.subordinate("CN=Branch");
        TestUser bob = branch.user("Bob");
        List<Registration> chain =
                List.of(root.registration(), region.registration(), branch.registration(), bob.identity(), bob.kem());
        List<LedgerRecord> records = new ArrayList<>();
        records.add(consortium.adopt(consortium.nextList().addRoots(TestConsortium.trusted(root, ORG1))));
        chain.forEach(link -> records.add(link.toRecord()));
        records.add(List.of(root, root, region).get(depth).revoke(chain.get(depth)));

        channel.anchorAs(ORG1, records);

        chain.subList(0, depth).forEach(channel::assertValid);
        for (Registration link : chain.subList(depth, chain.size())) {
            channel.assertInvalid(
                    link, CERTIFICATE_REVOKED, chain.get(depth).certificate().toString());
        }
    }

    @Test
    void a_certificate_and_its_revocation_anchor_after_their_ca_was_revoked() {
        TestAuthority branch = issuer.subordinate("CN=Branch");
        TestUser bob = branch.user("Bob");
        channel.anchor(branch.record(), issuer.revoke(branch.registration()));

        channel.anchor(bob.identity().toRecord(), branch.revoke(bob.identity()));

        assertThat(channel.find(bob.identity()).hasStatus()).isTrue();
    }

    @Test
    void a_revocation_that_comes_before_its_certificate_still_counts() {
        TestUser bob = consortium.user("Bob");

        channel.anchor(issuer.revoke(bob.identity()), bob.identity().toRecord());

        channel.assertInvalid(bob.identity(), CERTIFICATE_REVOKED, "was revoked");
    }

    @Test
    void revoking_twice_changes_nothing() {
        LedgerRecord revocation = issuer.revoke(consortium.user("Bob").identity());

        assertThat(channel.verdicts(revocation, revocation)).containsExactly(VERDICT_ACCEPTED, VERDICT_DUPLICATE);
        assertThat(channel.verdicts(revocation)).containsExactly(VERDICT_DUPLICATE);
    }

    @Test
    void a_hold_can_be_released_and_replaying_it_does_not_bring_it_back() {
        TestUser bob = channel.enrolled("Bob");
        LedgerRecord hold = issuer.hold(bob.identity());
        channel.anchor(hold);
        channel.assertInvalid(bob.kem(), CERTIFICATE_HELD, "on hold");

        assertThat(channel.verdicts(issuer.release(bob.identity()), hold))
                .containsExactly(VERDICT_ACCEPTED, VERDICT_DUPLICATE);

        channel.assertValid(bob.kem());
    }

    @Test
    void the_highest_sequence_wins_whatever_the_order() {
        TestUser bob = consortium.user("Bob");
        LedgerRecord first = issuer.hold(bob.identity());
        LedgerRecord second = issuer.release(bob.identity());
        LedgerRecord third = issuer.hold(bob.identity());
        channel.anchor(bob.identity().toRecord(), third, first);

        channel.anchor(second);

        assertThat(channel.find(bob.identity()).getStatus()).isEqualTo(third.getStatus());
    }

    @Test
    void revoked_is_final_whatever_the_order() {
        TestUser bob = channel.enrolled("Bob");
        LedgerRecord lateRevocation = issuer.revoke(bob.kem());

        channel.anchor(
                issuer.revoke(bob.identity()),
                issuer.release(bob.identity()),
                issuer.release(bob.kem()),
                lateRevocation);

        channel.assertInvalid(bob.identity(), CERTIFICATE_REVOKED, "was revoked");
        assertThat(channel.find(bob.kem()).getStatus()).isEqualTo(lateRevocation.getStatus());
    }

    @Test
    void a_status_cannot_be_overwritten() {
        TestUser bob = consortium.user("Bob");
        LedgerRecord hold = issuer.hold(bob.identity());
        Status rewritten = Statuses.read(hold.getStatus()).toBuilder()
                .setState(State.STATE_ACTIVE)
                .build();

        List<Outcome> outcomes = channel.submit(bob.identity().toRecord(), hold, issuer.sign(rewritten));

        assertRejected(outcomes.get(2), ALREADY_EXISTS, "nobody may overwrite");
        channel.assertInvalid(bob.identity(), CERTIFICATE_HELD, "on hold");
    }

    @Test
    void another_organisation_may_not_revoke_or_send_heartbeats() {
        TestUser bob = channel.enrolled("Bob");

        assertThat(channel.submit(ORG2, List.of(issuer.revoke(bob.identity()), issuer.heartbeat())))
                .allSatisfy(outcome -> assertRejected(outcome, FORBIDDEN, "Org2MSP submitted this"));

        channel.assertValid(bob.identity());
    }

    @Test
    void only_the_issuer_has_a_say_in_a_status() {
        TestUser bob = channel.enrolled("Bob");
        Status status = Statuses.read(issuer.revoke(bob.identity()).getStatus());
        Status byUser =
                status.toBuilder().setSigner(bob.identity().ref().toId()).build();

        List<Outcome> outcomes = channel.submit(
                consortium.root().revoke(bob.identity()),
                consortium.root().sign(status),
                status(Purpose.STATUS.sign(consortium.id(), byUser, bob.identityKey())),
                status(Purpose.STATUS.sign("another-consortium", status, issuer.key())),
                status(Purpose.HEARTBEAT.sign(consortium.id(), status, issuer.key())));

        assertRejected(outcomes.get(0), FORBIDDEN, "did not issue");
        assertRejected(outcomes.get(1), BAD_SIGNATURE, "does not verify");
        assertRejected(outcomes.get(2), FORBIDDEN, "is not a CA's");
        assertRejected(outcomes.get(3), BAD_SIGNATURE, "does not verify");
        assertRejected(outcomes.get(4), BAD_SIGNATURE, "does not verify");
        channel.assertValid(bob.identity());
    }

    @Test
    void a_status_and_a_heartbeat_wait_for_their_signer() {
        TestAuthority branch = issuer.subordinate("CN=Branch");
        LedgerRecord revocation = branch.revoke(branch.user("Bob").identity());
        LedgerRecord heartbeat = branch.heartbeat();

        assertThat(channel.submit(revocation, heartbeat))
                .allSatisfy(outcome -> assertDeferred(
                        outcome, MISSING_DEPENDENCY, branch.certificate().toString()));
        channel.anchor(branch.record(), revocation, heartbeat);
    }

    @Test
    void only_a_newer_heartbeat_replaces_the_last() {
        TestAuthority branch = issuer.subordinate("CN=Branch");
        Instant now = consortium.now();
        LedgerRecord current = branch.heartbeat(now);
        channel.anchor(branch.record(), current);

        assertThat(channel.verdicts(
                        current, branch.heartbeat(now.minusSeconds(1)), branch.heartbeat(now.plusSeconds(1)), current))
                .containsExactly(VERDICT_DUPLICATE, VERDICT_SUPERSEDED, VERDICT_ACCEPTED, VERDICT_SUPERSEDED);
    }

    @Test
    void a_heartbeat_that_is_forged_incomplete_or_from_the_future_is_rejected() {
        Heartbeat genuine = Heartbeats.read(issuer.heartbeat().getHeartbeat());

        List<Outcome> outcomes = channel.submit(
                consortium.root().sign(genuine),
                issuer.sign(genuine.toBuilder().clearStatusRoot().build()),
                issuer.heartbeat(consortium.now().plus(Duration.ofHours(1))));

        assertRejected(outcomes.get(0), BAD_SIGNATURE, "does not verify");
        assertRejected(outcomes.get(1), MALFORMED_RECORD, "status tree");
        assertRejected(outcomes.get(2), MALFORMED_RECORD, "in the future");
    }

    private static LedgerRecord status(Signed signed) {
        return LedgerRecord.newBuilder().setStatus(signed).build();
    }
}
