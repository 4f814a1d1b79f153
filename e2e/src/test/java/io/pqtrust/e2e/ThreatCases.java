package io.pqtrust.e2e;

import static io.pqtrust.devstack.fabric.FabricNetwork.ORG1;
import static io.pqtrust.devstack.fabric.FabricNetwork.ORG2;
import static io.pqtrust.e2e.Stack.serial;
import static io.pqtrust.e2e.Timeouts.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.contract.v1.RegisteredCertificate;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.api.record.v1.CertificateRecord;
import io.pqtrust.api.record.v1.Envelope;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.api.record.v1.TrustList;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Service;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.x509.Serial;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a member, the CA or the endorsers can try on real peers, and what the users see afterwards. */
abstract class ThreatCases {
    private static final Pattern IGNORED = Pattern.compile("(?m)^pqtrust_projection_ignored_total\\S* (\\d+)");

    private final TwoMembers members;
    private final Members fabric;
    /** Makes well-formed records for this consortium, under keys that its trust list does not know. */
    private final TestConsortium outsider;

    ThreatCases(TwoMembers members) {
        this.members = members;
        this.fabric = members.fabric();
        this.outsider = new TestConsortium(
                Clock.systemUTC(),
                members.stack().client().governance().history().getFirst().id());
    }

    @Test
    void a_member_cannot_pose_as_the_ca() {
        CertificateRecord genuine = registered(members.alice());
        Status revocation = Status.newBuilder()
                .setCertificate(genuine.getId())
                .setSigner(genuine.getIssuer())
                .setSequence(1)
                .setNumber(1)
                .setState(State.STATE_REVOKED)
                .setTime(Timestamps.of(Instant.now()))
                .build();
        CertificateRecord forged = outsider.user("Alice").identity().toProto().toBuilder()
                .setIssuer(genuine.getIssuer())
                .build();

        // Not even the CA's own Fabric identity will do without its post-quantum key.
        for (String organisation : List.of(ORG2, ORG1)) {
            List<Outcome> outcomes = fabric.submit(
                    organisation,
                    outsider.issuer().sign(revocation),
                    LedgerRecord.newBuilder().setCertificate(forged).build());
            assertThat(outcomes).extracting(Outcome::getVerdict).containsOnly(Verdict.VERDICT_REJECTED);
            assertThat(outcomes.getFirst().getCode()).isEqualTo("bad-signature");
        }
        assertThat(fabric.submit(
                        ORG2, LedgerRecord.newBuilder().setCertificate(genuine).build()))
                .extracting(Outcome::getCode)
                .containsExactly("forbidden");
        assertThat(members.org2().ledger().verify(serial(members.alice())).getValid())
                .isTrue();
    }

    @Test
    void neither_a_member_nor_the_ca_nor_the_sender_can_overwrite_an_envelope() {
        SharedKey sent = members.exchange();
        Signed original = members.org2().ledger().envelope(sent.id());
        UnlockedWallet puppet = members.stack().enroll("alice");
        Envelope.Builder byPuppet = content(sent)
                .setSender(registered(puppet).getId())
                .setSenderHash(ByteString.copyFrom(
                        Sha256.of(puppet.wallet().identity().certificate().der())));

        assertThat(Stream.of(
                        fabric.submit(
                                ORG2,
                                outsider.sign(
                                        withAnotherContext(sent), members.bob().identityKey())),
                        fabric.submit(ORG1, outsider.sign(byPuppet, puppet.identityKey())),
                        fabric.submit(
                                ORG1,
                                outsider.sign(
                                        withAnotherContext(sent),
                                        members.alice().identityKey()))))
                .extracting(outcomes -> outcomes.getFirst().getCode())
                .containsOnly("already-exists");
        assertThat(members.org2().ledger().envelope(sent.id())).isEqualTo(original);
    }

    @Test
    void a_fabric_identity_without_a_post_quantum_key_writes_nothing() {
        TestUser mallory = outsider.user("Mallory");
        Envelope.Builder asAlice = content(members.exchange()).setId(ByteString.copyFrom(Randomness.bytes(16)));
        LedgerRecord.Builder unsigned = outsider.sign(asAlice, mallory.identityKey()).toBuilder();
        unsigned.getEnvelopeBuilder().clearSignature();
        TrustList.Builder list = members.org2().governance().history().getLast().list().toBuilder();
        list.setSequence(list.getSequence() + 1).addRoots(TestConsortium.trusted(outsider.root(), ORG2));
        long before = ignored();

        List<Outcome> outcomes = new ArrayList<>(fabric.submit(
                ORG2,
                LedgerRecord.newBuilder()
                        .setTrustList(Consortium.sign(list.build(), List.of()))
                        .build(),
                outsider.root().record(),
                outsider.issuer().record(),
                mallory.identity().toRecord(),
                outsider.issuer().revoke(mallory.identity()),
                outsider.issuer().heartbeat()));
        outcomes.addAll(fabric.submit(
                ORG2,
                unsigned.build(),
                outsider.sign(asAlice, PrivateKey.generate(Catalogue.named("ECDSA-P256"))),
                outsider.envelope(mallory, mallory).toRecord()));

        assertThat(outcomes)
                .hasSize(9)
                .extracting(Outcome::getVerdict)
                .isSubsetOf(Verdict.VERDICT_REJECTED, Verdict.VERDICT_DEFERRED);
        members.exchange();
        assertThat(ignored()).as("records that reached kex-service").isEqualTo(before);
    }

    @Test
    void a_user_planted_by_colluding_endorsers_is_in_no_directory() throws Exception {
        TestUser mallory = outsider.user("CN=Bob,O=Bank A");
        List<Registration> chain = List.of(
                outsider.root().registration(), outsider.issuer().registration(), mallory.identity(), mallory.kem());
        Serial serial = mallory.identity().ref().serial();

        plant(
                chain.stream().map(Registration::toRecord).toList(),
                chain.stream().collect(Collectors.toMap(link -> "certificate/" + link.ref(), Registration::toProto)));

        assertThat(members.org2().ledger().certificate(serial).getPem())
                .isEqualTo(mallory.identity().certificate().pem());
        for (Session sender : List.of(members.aliceAtOrg1(), members.bobAtOrg2())) {
            assertThatThrownBy(() -> sender.send(serial))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("is not on the ledger");
        }
    }

    @Test
    void an_envelope_planted_by_colluding_endorsers_is_in_no_inbox_and_the_sdk_refuses_it_from_one() throws Exception {
        SharedKey sent = members.exchange();
        PrivateKey stranger = PrivateKey.generate(Catalogue.ML_DSA_65);
        LedgerRecord fresh = outsider.sign(content(sent).setId(ByteString.copyFrom(Randomness.bytes(16))), stranger);
        EnvelopeId freshId = SealedEnvelope.of(fresh.getEnvelope()).id();
        LedgerRecord overwrite = outsider.sign(withAnotherContext(sent), stranger);

        new ColludingEndorsers(fabric)
                .plant(List.of(overwrite), Map.of("envelope/" + sent.id(), overwrite.getEnvelope()));
        plant(List.of(fresh), Map.of("envelope/" + freshId, fresh.getEnvelope()));

        assertThat(members.org2().ledger().envelope(sent.id())).isEqualTo(overwrite.getEnvelope());
        assertThat(members.bobAtOrg2().receive(sent.id()).key()).isEqualTo(sent.key());
        assertThatThrownBy(() -> members.bobAtOrg2().receive(freshId)).hasMessageContaining("there is no envelope");

        // Now Bob's own kex-service joins them.
        try (Connection database =
                        members.stack().running().database("org2-kex-service").connect();
                PreparedStatement update = database.prepareStatement("""
        WITH vouched AS (
            INSERT INTO kit.anchors (record_id, channel, tx_id, block) VALUES (?, 'pqtrust', 'planted', 1)
                            ON CONFLICT DO NOTHING
        )
        UPDATE envelopes SET signed = ?, record_id = ? WHERE id = ?""")) {
            update.setBytes(1, Records.id(overwrite).toByteArray());
            update.setBytes(2, overwrite.getEnvelope().toByteArray());
            update.setBytes(3, Records.id(overwrite).toByteArray());
            update.setString(4, sent.id().toString());
            assertThat(update.executeUpdate()).isOne();
        }
        assertThatThrownBy(() -> members.bobAtOrg2().receive(sent.id()))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("signature");
    }

    @Test
    void an_old_signed_record_does_not_undo_a_newer_one_even_if_the_endorsers_collude() throws Exception {
        LedgerRecord oldList = members.org2().governance().history().getLast().toRecord();
        new TrustListEditor(members.stack()).admit(outsider.root().certificate());
        TestAuthority ca = outsider.issuer();
        TestUser user = ca.user("Frank");
        LedgerRecord oldHeartbeat = ca.heartbeat(Instant.now().minusSeconds(1));
        LedgerRecord hold = ca.hold(user.identity());
        LedgerRecord release = ca.release(user.identity());
        assertThat(fabric.submit(
                        ORG1,
                        outsider.root().record(),
                        ca.record(),
                        user.identity().toRecord(),
                        outsider.root().heartbeat(),
                        oldHeartbeat,
                        hold,
                        release,
                        ca.hold(user.identity()),
                        ca.heartbeat()))
                .extracting(Outcome::getVerdict)
                .containsOnly(Verdict.VERDICT_ACCEPTED);
        Serial serial = user.identity().ref().serial();

        assertThat(fabric.submit(ORG1, release, oldHeartbeat, oldList))
                .extracting(Outcome::getVerdict)
                .containsExactly(Verdict.VERDICT_DUPLICATE, Verdict.VERDICT_SUPERSEDED, Verdict.VERDICT_DUPLICATE);
        assertThat(members.org2().ledger().verify(serial).getCode()).isEqualTo("certificate-held");

        new ColludingEndorsers(fabric).plant(List.of(release, oldHeartbeat, oldList), Map.of());
        members.exchange();
        members.org2Admin(Service.KEX).get("/v1/users/" + serial).isProblem(422, "certificate-held", serial.toString());
    }

    /** Returns once Org2's kex-service has counted each record as ignored. */
    private void plant(List<LedgerRecord> records, Map<String, Message> writes) throws Exception {
        long before = ignored();
        new ColludingEndorsers(fabric).plant(records, writes);
        await("the planted records to be ignored").until(() -> ignored() >= before + records.size());
    }

    private long ignored() {
        Matcher count = IGNORED.matcher(
                members.org2Admin(Service.KEX).get("/actuator/prometheus").body());
        assertThat(count.find()).isTrue();
        return Long.parseLong(count.group(1));
    }

    private Envelope.Builder content(SharedKey sent) {
        return SealedEnvelope.of(members.org2().ledger().envelope(sent.id())).content().toBuilder();
    }

    private Envelope.Builder withAnotherContext(SharedKey sent) {
        Envelope.Builder content = content(sent);
        return content.setEncryptedContext(ByteString.copyFrom(
                Randomness.bytes(content.getEncryptedContext().size())));
    }

    private CertificateRecord registered(UnlockedWallet user) {
        ByteString answer = fabric.ledger(ORG1)
                .evaluate(
                        PqCa.NAME,
                        PqCa.QUERY_CERTIFICATE,
                        List.of(ByteString.copyFromUtf8(serial(user).toString())));
        return Records.stored(RegisteredCertificate.parser(), answer.toByteArray())
                .getCertificate();
    }
}
