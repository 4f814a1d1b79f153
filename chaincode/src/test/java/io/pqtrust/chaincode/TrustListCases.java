package io.pqtrust.chaincode;

import static io.pqtrust.api.ProblemCode.ALREADY_EXISTS;
import static io.pqtrust.api.ProblemCode.BAD_SIGNATURE;
import static io.pqtrust.api.ProblemCode.INVALID_CHAIN;
import static io.pqtrust.api.ProblemCode.MISSING_DEPENDENCY;
import static io.pqtrust.api.ProblemCode.POLICY_VIOLATION;
import static io.pqtrust.api.ProblemCode.UNTRUSTED;
import static io.pqtrust.api.contract.v1.Verdict.VERDICT_ACCEPTED;
import static io.pqtrust.api.contract.v1.Verdict.VERDICT_DEFERRED;
import static io.pqtrust.api.contract.v1.Verdict.VERDICT_DUPLICATE;
import static io.pqtrust.chaincode.Channel.assertDeferred;
import static io.pqtrust.chaincode.Channel.assertRejected;
import static io.pqtrust.pki.Refusals.assertRefused;
import static io.pqtrust.pki.TestConsortium.ORG1;
import static io.pqtrust.pki.TestConsortium.ORG2;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Policy;
import io.pqtrust.api.record.v1.TrustList;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.Name;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Changing the trust list, and what it allows. Each change leaves the consortium's first root as it was. */
abstract class TrustListCases {
    private final Channel channel;
    private final TestConsortium consortium;
    private final List<PrivateKey> governors;

    TrustListCases(Channel channel) {
        this.channel = channel;
        consortium = channel.consortium();
        governors = consortium.governanceKeys();
    }

    @Test
    void a_change_needs_a_threshold_of_distinct_keys_from_the_list_in_force() {
        PrivateKey outsider = PrivateKey.generate(Catalogue.ML_DSA_65);
        TrustList.Builder takeover = consortium
                .nextList()
                .setThreshold(1)
                .addGovernanceKeys(ByteString.copyFrom(outsider.publicKey().encoded()));

        assertThat(channel.submit(
                        signed(takeover, List.of(governors.get(0))),
                        signed(takeover, List.of(governors.get(0), governors.get(0))),
                        signed(takeover, List.of(governors.get(0), outsider))))
                .allSatisfy(
                        outcome -> assertRejected(outcome, BAD_SIGNATURE, "needs 2 governance signatures, and has 1"));

        assertRefused(MISSING_DEPENDENCY, "is not on the ledger", () -> fetch(takeover.getSequence()));
    }

    @Test
    void lists_take_force_in_order_from_any_member_and_all_are_kept() {
        LedgerRecord next = consortium.adopt(consortium.nextList());
        LedgerRecord last = consortium.adopt(consortium.nextList());

        assertThat(channel.submit(ORG2, List.of(last, next, last, next)))
                .extracting(Outcome::getVerdict)
                .containsExactly(VERDICT_DEFERRED, VERDICT_ACCEPTED, VERDICT_ACCEPTED, VERDICT_DUPLICATE);

        assertThat(consortium.trustLists())
                .allSatisfy(list -> assertThat(fetch(list.sequence()))
                        .isEqualTo(list.signed().toByteString()));
    }

    @Test
    void a_list_cannot_be_replaced_even_by_its_governors() {
        TrustList.Builder rewritten = consortium.trustList().list().toBuilder().setThreshold(3);

        assertThat(channel.submit(
                        signed(rewritten, governors),
                        new TestConsortium().trustList().toRecord()))
                .allSatisfy(outcome -> assertRejected(outcome, ALREADY_EXISTS, "nobody may overwrite"));
    }

    @Test
    void a_root_counts_only_while_the_list_names_it() {
        TestAuthority root = consortium.newRoot("CN=Passing Root");
        TestUser carol = root.user("Carol");
        TrustList.Builder without = consortium.nextList();
        assertDeferred(channel.submit(root.record()).get(0), UNTRUSTED, "is not trusted");

        channel.anchor(admit(root, ORG1), root.record(), carol.identity().toRecord());
        channel.assertValid(carol.identity());

        channel.anchor(consortium.adopt(without.setSequence(without.getSequence() + 1)));
        channel.assertInvalid(carol.identity(), UNTRUSTED, "is not trusted");
    }

    @Test
    void a_root_certifies_only_the_names_it_is_confined_to() {
        TestAuthority root = consortium.newRoot("CN=Bank B Root");
        TestUser inside = root.user("CN=Carol,O=bank  b");
        channel.anchorAs(
                ORG2,
                List.of(
                        admit(root, ORG2, "O=Bank B"),
                        root.record(),
                        inside.identity().toRecord()));

        List<LedgerRecord> outside = Stream.of("CN=Carol,O=Bank A", "CN=Carol", "CN=Carol,O=Bank B,O=Bank A")
                .map(name -> root.user(name).identity().toRecord())
                .toList();

        assertThat(channel.submit(ORG2, outside))
                .allSatisfy(outcome -> assertRejected(outcome, POLICY_VIOLATION, "may not certify"));
        channel.assertValid(inside.identity());
    }

    @Test
    void one_member_cannot_attach_a_key_to_the_user_of_another() {
        TestUser alice = consortium.user("Alice");
        TestAuthority rival = consortium.newRoot("CN=Rival Root");
        channel.anchor(admit(rival, ORG2), alice.identity().toRecord());
        Certificate identity = alice.identity().certificate();
        PublicKey key = PrivateKey.generate(Catalogue.ML_KEM_768).publicKey();
        Registration planted = rival.issue(
                        CertificateDraft.kem(identity, key, identity.notBefore(), identity.notAfter()))
                .boundTo(alice.identity());

        List<Outcome> outcomes = channel.submit(ORG2, List.of(rival.record(), planted.toRecord()));

        assertRejected(outcomes.get(1), INVALID_CHAIN, "another organisation");
    }

    @Test
    void the_policy_on_the_ledger_decides_which_algorithms_are_strong_enough() {
        PublicKey key = PrivateKey.generate(Catalogue.ML_DSA_44).publicKey();
        Instant now = consortium.now();
        LedgerRecord weak = consortium
                .issuer()
                .issue(CertificateDraft.identity(
                        Name.parse("CN=Weak"), key, UUID.randomUUID(), now, now.plusSeconds(60)))
                .toRecord();

        List<Outcome> outcomes = channel.submit(
                consortium.adopt(
                        consortium.nextList().setPolicy(Policy.newBuilder().setMinimumLevel(3))),
                weak,
                consortium.adopt(consortium.nextList().clearPolicy()),
                weak);

        assertRejected(outcomes.get(1), POLICY_VIOLATION, "demands 3");
        assertThat(outcomes.get(3).getVerdict()).isEqualTo(VERDICT_ACCEPTED);
    }

    private LedgerRecord admit(TestAuthority root, String organisation, String... names) {
        return consortium.adopt(consortium.nextList().addRoots(TestConsortium.trusted(root, organisation, names)));
    }

    private static LedgerRecord signed(TrustList.Builder list, List<PrivateKey> keys) {
        return LedgerRecord.newBuilder()
                .setTrustList(Consortium.sign(list.build(), keys))
                .build();
    }

    private ByteString fetch(long sequence) {
        return channel.query(PqCa.NAME, PqCa.QUERY_TRUST_LIST, sequence);
    }
}
