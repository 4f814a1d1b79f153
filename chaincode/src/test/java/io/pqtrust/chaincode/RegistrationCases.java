package io.pqtrust.chaincode;

import static io.pqtrust.api.ProblemCode.BAD_SIGNATURE;
import static io.pqtrust.api.ProblemCode.CERTIFICATE_EXPIRED;
import static io.pqtrust.api.ProblemCode.CERTIFICATE_NOT_YET_VALID;
import static io.pqtrust.api.ProblemCode.FORBIDDEN;
import static io.pqtrust.api.ProblemCode.INVALID_CHAIN;
import static io.pqtrust.api.ProblemCode.INVALID_REQUEST;
import static io.pqtrust.api.ProblemCode.INVALID_SERIAL;
import static io.pqtrust.api.ProblemCode.MALFORMED_FILE;
import static io.pqtrust.api.ProblemCode.MALFORMED_RECORD;
import static io.pqtrust.api.ProblemCode.MISSING_DEPENDENCY;
import static io.pqtrust.api.ProblemCode.UNKNOWN_CERTIFICATE;
import static io.pqtrust.api.ProblemCode.UNKNOWN_ROUTE;
import static io.pqtrust.api.ProblemCode.WRONG_KEY_USAGE;
import static io.pqtrust.api.contract.v1.Verdict.VERDICT_ACCEPTED;
import static io.pqtrust.api.contract.v1.Verdict.VERDICT_DUPLICATE;
import static io.pqtrust.chaincode.Channel.assertDeferred;
import static io.pqtrust.chaincode.Channel.assertRejected;
import static io.pqtrust.pki.Refusals.assertRefused;
import static io.pqtrust.pki.TestConsortium.ORG2;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.contract.v1.CertificateHolder;
import io.pqtrust.api.contract.v1.Lineage;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import io.pqtrust.pki.x509.Usage;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalInt;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Registering, querying and verifying certificates. */
abstract class RegistrationCases {
    private final Channel channel;
    private final TestConsortium consortium;
    private final TestAuthority issuer;

    RegistrationCases(Channel channel) {
        this.channel = channel;
        consortium = channel.consortium();
        issuer = consortium.issuer();
    }

    @Test
    void ca_identity_and_kem_certificates_come_back_as_registered_and_verify() {
        TestUser alice = channel.enrolled("Alice");

        for (Registration certificate :
                List.of(consortium.root().registration(), issuer.registration(), alice.identity(), alice.kem())) {
            assertThat(channel.find(certificate).getCertificate()).isEqualTo(certificate.toProto());
            assertThat(channel.find(certificate).hasStatus()).isFalse();
            channel.assertValid(certificate);
        }
    }

    @Test
    void a_serial_is_found_in_any_spelling_and_with_its_issuer() {
        Registration ca = issuer.registration();
        String colons = HexFormat.ofDelimiter(":")
                .withUpperCase()
                .formatHex(ca.ref().serial().value().toByteArray());

        for (Object name : List.of(colons, "0x00" + ca.ref().serial(), ca.ref())) {
            assertThat(channel.query(PqCa.NAME, PqCa.QUERY_CERTIFICATE, name))
                    .isEqualTo(channel.find(ca).toByteString());
        }
    }

    @Test
    void a_lineage_holds_the_trust_list_the_identity_and_every_ancestor() {
        TestUser alice = channel.enrolled("Alice");

        Lineage lineage = Records.stored(
                Lineage.parser(),
                channel.query(PqCa.NAME, PqCa.QUERY_LINEAGE, alice.kem().ref()).toByteArray());

        assertThat(lineage.getTrustList()).isEqualTo(consortium.trustList().signed());
        assertThat(lineage.getCertificatesList())
                .extracting(link -> Registration.of(link.getCertificate()))
                .containsExactlyInAnyOrder(
                        alice.kem(),
                        alice.identity(),
                        issuer.registration(),
                        consortium.root().registration());
    }

    @Test
    void pquser_answers_certificate_queries_by_invoking_pqca() {
        TestUser alice = channel.enrolled("Alice");
        channel.anchor(issuer.revoke(alice.kem()));

        for (Registration certificate : List.of(alice.identity(), alice.kem())) {
            Serial serial = certificate.ref().serial();
            assertThat(channel.query(PqUser.NAME, PqCa.QUERY_CERTIFICATE, serial))
                    .isEqualTo(channel.find(certificate).toByteString());
            assertThat(channel.query(PqUser.NAME, PqCa.VERIFY_CERTIFICATE, serial))
                    .isEqualTo(channel.verify(certificate).toByteString());
        }
        assertRefused(
                UNKNOWN_CERTIFICATE,
                "is not on the ledger",
                () -> channel.query(PqUser.NAME, PqCa.VERIFY_CERTIFICATE, Serial.random()));
    }

    @Test
    void each_certificate_of_each_device_has_the_same_holder_even_once_it_is_revoked() {
        TestUser laptop = channel.enrolled("Alice");
        TestUser phone = laptop.issuer().device(laptop);
        channel.anchor(phone);
        channel.anchor(phone.issuer().revoke(phone.identity()));

        CertificateHolder first = holder(laptop.identity());

        assertThat(first.getUser())
                .isEqualTo(TestConsortium.ORG1 + "/"
                        + laptop.identity().certificate().userId().orElseThrow());
        assertThat(first.getDeviceId()).isEmpty();
        assertThat(List.of(holder(phone.identity()), holder(phone.kem())))
                .containsOnly(first.toBuilder()
                        .setDeviceId(phone.identity()
                                .certificate()
                                .deviceId()
                                .orElseThrow()
                                .toString())
                        .build());
        assertRefused(
                ProblemCode.UNKNOWN_USER,
                "is not a user's",
                () -> holder(laptop.issuer().registration()));
    }

    private CertificateHolder holder(Registration certificate) {
        return Records.stored(
                CertificateHolder.parser(),
                channel.query(PqCa.NAME, PqCa.QUERY_HOLDER, certificate.ref()).toByteArray());
    }

    @Test
    void a_wrong_call_is_refused_with_its_cause() {
        assertRefused(INVALID_SERIAL, "not a serial", () -> channel.query(PqCa.NAME, PqCa.QUERY_CERTIFICATE, "Zoë"));
        assertRefused(UNKNOWN_ROUTE, "no function Delete", () -> channel.query(PqCa.NAME, "Delete", "01"));
        assertRefused(UNKNOWN_ROUTE, "no function Delete", () -> channel.query(PqUser.NAME, "Delete", "01"));
        assertRefused(MALFORMED_RECORD, "batch", () -> channel.query(PqCa.NAME, Contract.SUBMIT, "not a batch"));
        assertRefused(
                INVALID_REQUEST,
                "one argument",
                () -> channel.evaluator().evaluate(PqCa.NAME, PqCa.VERIFY_CERTIFICATE, List.of()));
    }

    @Test
    void registering_twice_changes_nothing_within_a_batch_or_across_two() {
        LedgerRecord record = consortium.user("Alice").identity().toRecord();

        assertThat(channel.verdicts(record, record)).containsExactly(VERDICT_ACCEPTED, VERDICT_DUPLICATE);
        assertThat(channel.verdicts(record)).containsExactly(VERDICT_DUPLICATE);
    }

    @Test
    void another_organisation_may_not_register() {
        TestUser alice = consortium.user("Alice");

        Outcome outcome =
                channel.submit(ORG2, List.of(alice.identity().toRecord())).get(0);

        assertRejected(outcome, FORBIDDEN, "only Org1MSP may register or revoke");
        channel.assertAbsent(alice.identity());
    }

    @Test
    void a_certificate_waits_for_what_it_depends_on_and_a_batch_reads_its_own_writes() {
        TestAuthority branch = issuer.subordinate("CN=Branch");
        TestUser alice = branch.user("Alice");

        List<Outcome> early = channel.submit(
                alice.identity().toRecord(), branch.record(), alice.kem().toRecord());

        assertDeferred(early.get(0), MISSING_DEPENDENCY, branch.certificate().toString());
        assertThat(early.get(1).getVerdict()).isEqualTo(VERDICT_ACCEPTED);
        assertDeferred(
                early.get(2), MISSING_DEPENDENCY, alice.identity().certificate().toString());
        channel.assertAbsent(alice.identity());
        channel.anchor(alice);
        channel.assertValid(alice.kem());
    }

    @Test
    void a_bad_record_holds_up_no_other() {
        TestUser alice = consortium.user("Alice");
        LedgerRecord damaged = LedgerRecord.newBuilder()
                .setCertificate(alice.identity().toProto().toBuilder().setDer(ByteString.copyFromUtf8("junk")))
                .build();

        List<Outcome> outcomes = channel.submit(
                damaged,
                alice.identity().toRecord(),
                LedgerRecord.getDefaultInstance(),
                consortium.envelope(alice, alice).toRecord(),
                alice.kem().toRecord());

        assertRejected(outcomes.get(0), MALFORMED_FILE, "not well-formed");
        assertRejected(outcomes.get(2), MALFORMED_RECORD, "does not store this kind");
        assertRejected(outcomes.get(3), MALFORMED_RECORD, "does not store this kind");
        channel.assertValid(alice.kem());
    }

    @Test
    void a_certificate_that_its_issuer_did_not_sign_is_rejected() {
        Registration forged = issuer.registration()
                .child(draft().sign(issuer.certificate(), PrivateKey.generate(Catalogue.ML_DSA_65)));

        assertRejected(channel.submit(forged.toRecord()).get(0), BAD_SIGNATURE, "does not verify");
        channel.assertAbsent(forged);
    }

    @Test
    void a_certificate_cannot_be_filed_under_the_id_of_another() {
        TestUser alice = channel.enrolled("Alice");
        LedgerRecord usurper = LedgerRecord.newBuilder()
                .setCertificate(issuer.issue(draft()).toProto().toBuilder()
                        .setId(alice.identity().ref().toId()))
                .build();

        assertRejected(channel.submit(usurper).get(0), INVALID_CHAIN, "another serial or issuer");
        assertThat(channel.find(alice.identity()).getCertificate())
                .isEqualTo(alice.identity().toProto());
    }

    @Test
    void only_a_ca_whose_key_may_sign_certificates_can_issue() {
        TestUser alice = consortium.user("Alice");
        PrivateKey key = PrivateKey.generate(Catalogue.ML_DSA_65);
        Registration limited = issuer.issue(CertificateDraft.authority(
                        Name.parse("CN=Limited"), key.publicKey(), OptionalInt.empty(), days(-1), days(1))
                .allowing(Usage.CRL_SIGNING));

        List<Outcome> outcomes = channel.submit(
                alice.identity().toRecord(),
                limited.toRecord(),
                alice.identity()
                        .child(draft().sign(alice.identity().certificate(), alice.identityKey()))
                        .toRecord(),
                limited.child(draft().sign(limited.certificate(), key)).toRecord());

        assertRejected(outcomes.get(2), INVALID_CHAIN, "is not a CA");
        assertRejected(outcomes.get(3), WRONG_KEY_USAGE, "may not sign certificates");
    }

    @Test
    void a_kem_certificate_registers_only_with_its_own_identity() {
        TestUser alice = consortium.user("Alice");
        TestUser namesake = consortium.user("Alice");

        List<Outcome> outcomes = channel.submit(
                alice.identity().toRecord(),
                namesake.identity().toRecord(),
                alice.kem().boundTo(namesake.identity()).toRecord(),
                issuer.registration().child(alice.kem().certificate()).toRecord());

        assertRejected(outcomes.get(2), INVALID_CHAIN, "does not belong to the holder");
        assertRejected(outcomes.get(3), INVALID_CHAIN, "does not name its identity");
    }

    @Test
    void a_certificate_outside_its_validity_anchors_but_does_not_verify() {
        TestUser past = issuer.user("Past", days(-2), days(-1));
        TestUser future = issuer.user("Future", days(1), days(2));

        channel.anchor(past, future);

        channel.assertInvalid(past.identity(), CERTIFICATE_EXPIRED, "expired at");
        channel.assertInvalid(past.kem(), CERTIFICATE_EXPIRED, "expired at");
        channel.assertInvalid(future.identity(), CERTIFICATE_NOT_YET_VALID, "is not valid before");
    }

    @Test
    void a_certificate_does_not_verify_outside_the_validity_of_its_ca() {
        PrivateKey key = PrivateKey.generate(Catalogue.ML_DSA_65);
        Registration early = issuer.issue(CertificateDraft.authority(
                Name.parse("CN=Early"), key.publicKey(), OptionalInt.empty(), days(1), days(2)));
        Registration leaf = early.child(draft().sign(early.certificate(), key));

        channel.anchor(early.toRecord(), leaf.toRecord());

        channel.assertInvalid(
                leaf, CERTIFICATE_NOT_YET_VALID, early.certificate().toString());
    }

    private CertificateDraft draft() {
        PublicKey key = PrivateKey.generate(Catalogue.ML_DSA_65).publicKey();
        return CertificateDraft.identity(Name.parse("CN=Mallory"), key, UUID.randomUUID(), days(-1), days(1));
    }

    private Instant days(int fromNow) {
        return consortium.now().plus(Duration.ofDays(fromNow));
    }
}
