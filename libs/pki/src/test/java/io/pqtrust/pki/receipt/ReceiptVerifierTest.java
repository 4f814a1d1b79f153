package io.pqtrust.pki.receipt;

import static io.pqtrust.pki.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.AuditHead;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.PermittedAddresses;
import io.pqtrust.api.record.v1.Receipt;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.AltName;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.KeyPurpose;
import io.pqtrust.pki.x509.Name;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ReceiptVerifierTest {
    private static final TestConsortium CONSORTIUM = new TestConsortium();
    private static final TestAuthority ISSUER = CONSORTIUM.issuer();
    private static final TestAuthority OTHER_ROOT = CONSORTIUM.newRoot("CN=Root,O=Org2");
    private static final TestAuthority BANK_B = CONSORTIUM.newRoot("CN=Root,O=Holding B");
    private static final TestAuthority BANK_B_NEXT = CONSORTIUM.newRoot("CN=Root G2,O=Holding B");
    private static final PrivateKey KEY = PrivateKey.generate(Catalogue.ML_DSA_65);
    private static final Certificate SIGNER = receiptKeyOf(ISSUER);
    private static final TestUser ALICE = CONSORTIUM.user("Alice");
    private static final ReceiptVerifier VERIFIER = verifier();

    private static ReceiptVerifier verifier() {
        CONSORTIUM.adopt(CONSORTIUM
                .nextList()
                .addRoots(TestConsortium.trusted(OTHER_ROOT, TestConsortium.ORG2))
                .addRoots(TestConsortium.trusted(BANK_B, "BankB", "O=Bank B")
                        .setAddresses(PermittedAddresses.getDefaultInstance()))
                .addRoots(TestConsortium.trusted(BANK_B_NEXT, "BankB", "O=Bank B")));
        return ReceiptVerifier.trusting(PkiFile.of(CONSORTIUM.trustListFile().getBytes(UTF_8)));
    }

    @Test
    void a_certificate_a_digest_and_a_revocation_each_have_a_receipt() {
        assertThat(verify(full()).certificate()).contains(ALICE.identity().certificate());
        assertThat(verify(digest()).isDigest()).isTrue();
        VerifiedReceipt revocation = verify(receipt(ISSUER.revoke(ALICE.kem()), ISSUER.registration()));
        assertThat(revocation.serial()).isEqualTo(ALICE.kem().certificate().serialText());
        assertThat(revocation.certificate()).isEmpty();
    }

    @Test
    void a_heartbeat_and_an_audit_head_have_receipts_only_from_their_signer() {
        AuditHead head = AuditHead.newBuilder()
                .setSigner(ISSUER.registration().ref().toId())
                .setTime(Timestamps.of(CONSORTIUM.now()))
                .build();
        AuditHead misnamed = head.toBuilder()
                .setSigner(OTHER_ROOT.registration().ref().toId())
                .build();
        Registration own = ISSUER.registration();

        assertThat(verify(receipt(ISSUER.heartbeat(), own)).heartbeat()).isPresent();
        assertThat(verify(receipt(signed(head, ISSUER), own)).auditHead()).contains(head);
        assertRefused(ProblemCode.BAD_SIGNATURE, "heartbeat", () -> verify(receipt(OTHER_ROOT.heartbeat(), own)));
        assertRefused(ProblemCode.BAD_SIGNATURE, "audit head", () -> verify(receipt(signed(head, OTHER_ROOT), own)));
        assertRefused(
                ProblemCode.MALFORMED_RECORD, "another signer", () -> verify(receipt(signed(misnamed, ISSUER), own)));
        assertRefused(
                ProblemCode.INVALID_CHAIN,
                "answers for the record",
                () -> verify(receipt(ISSUER.heartbeat(), own), receiptKeyOf(CONSORTIUM.root()), KEY));
    }

    @Test
    void one_changed_bit_fails_in_the_framing_and_at_every_251st_bit() {
        int bits = sign(digest(), KEY).size() * 8;
        assertEachFlipFails(IntStream.range(0, bits).filter(bit -> bit < 512 || bit % 251 == 0));
    }

    @Test
    @Tag("slow")
    void one_changed_bit_fails_in_every_byte() {
        assertEachFlipFails(IntStream.range(0, sign(digest(), KEY).size()).map(at -> at * 8 + at % 8));
    }

    @Test
    void no_other_key_of_the_same_ca_may_sign() {
        Certificate issuer = ISSUER.certificate();
        Certificate twoPurposes = ISSUER.issue(ReceiptKey.draft(List.of(issuer), KEY.publicKey())
                        .forPurposes(List.of(KeyPurpose.RECEIPTS, KeyPurpose.SERVER)))
                .certificate();
        assertRefused(
                ProblemCode.WRONG_KEY_USAGE,
                "not a receipt key",
                () -> verify(full(), ALICE.identity().certificate(), ALICE.identityKey()));
        assertRefused(ProblemCode.WRONG_KEY_USAGE, "not a receipt key", () -> verify(full(), issuer, ISSUER.key()));
        assertRefused(ProblemCode.WRONG_KEY_USAGE, "not a receipt key", () -> verify(full(), twoPurposes, KEY));

        PrivateKey classical = PrivateKey.generate(Catalogue.named("Ed25519"));
        Certificate notMlDsa = ISSUER.issue(ReceiptKey.draft(List.of(issuer), classical.publicKey()))
                .certificate();
        assertRefused(ProblemCode.WRONG_KEY_USAGE, "is ML-DSA", () -> verify(full(), notMlDsa, classical));
    }

    @Test
    void another_organisations_receipt_key_fails_even_if_its_root_certifies_our_issuer() {
        Certificate theirs = receiptKeyOf(OTHER_ROOT);
        assertRefused(ProblemCode.INVALID_CHAIN, "answers for the record", () -> verify(full(), theirs, KEY));

        Certificate ours = ISSUER.certificate();
        Certificate adopted = OTHER_ROOT
                .issue(CertificateDraft.authority(
                        ours.subject(), ours.publicKey(), OptionalInt.empty(), ours.notBefore(), ours.notAfter()))
                .certificate();
        Receipt.Builder rerooted = full().setChain(1, der(adopted)).setChain(2, der(OTHER_ROOT.certificate()));
        assertRefused(ProblemCode.INVALID_CHAIN, "answers for the record", () -> verify(rerooted, theirs, KEY));
    }

    @Test
    void the_receipt_key_cannot_sign_what_does_not_hold() {
        assertRefused(ProblemCode.MALFORMED_RECORD, "path", () -> verify(digest().setIndex(0)));
        assertRefused(
                ProblemCode.MALFORMED_RECORD,
                "path",
                () -> verify(digest().setChain(0, der(ALICE.kem().certificate()))));
        assertRefused(
                ProblemCode.MALFORMED_RECORD,
                "another certificate",
                () -> verify(full().setRecord(ALICE.kem().toRecord())));
        assertRefused(
                ProblemCode.BAD_SIGNATURE,
                "status",
                () -> verify(receipt(OTHER_ROOT.revoke(ALICE.identity()), ISSUER.registration())));
        assertRefused(ProblemCode.UNTRUSTED, "consortium", () -> verify(full().setConsortium("another")));
        assertRefused(
                ProblemCode.CERTIFICATE_EXPIRED,
                "expired",
                () -> verify(full().setTime(Timestamps.of(SIGNER.notAfter().plusSeconds(1)))));
        ReceiptVerifier stranger =
                ReceiptVerifier.trusting(PkiFile.of(OTHER_ROOT.certificate().der()));
        assertRefused(ProblemCode.UNTRUSTED, "not trusted", () -> stranger.verify(sign(full(), KEY)));
    }

    @Test
    void the_file_survives_editors_and_names_a_version_that_it_does_not_know() {
        Signed signed = Purpose.RECEIPT.sign(CONSORTIUM.id(), full().build(), KEY);
        String text = ReceiptFile.write(signed);
        for (byte[] saved : List.of(
                ("\ufeff" + text.replace("\n", "\r\n")).getBytes(UTF_8),
                text.getBytes(StandardCharsets.UTF_16),
                ("Here it is:\n> " + text.replace("\n", " \n> ")).getBytes(UTF_8))) {
            assertThat(ReceiptFile.read(PkiFile.of(saved))).isEqualTo(signed.toByteString());
        }
        assertRefused(
                ProblemCode.WRONG_KIND_OF_FILE, "not a receipt", () -> ReceiptFile.read(PkiFile.of(SIGNER.der())));
        assertRefused(
                ProblemCode.MALFORMED_RECORD,
                "version 2",
                () -> VERIFIER.verify(signed.toBuilder().setVersion(2).build().toByteString()));
    }

    @Test
    void a_confined_root_has_receipts_for_its_names_its_receipt_key_and_its_cross_certificates() {
        for (CertificateDraft draft : List.of(
                signing(Name.parse("CN=Bob,O=Bank B")),
                ReceiptKey.draft(List.of(BANK_B.certificate()), KEY.publicKey()),
                authority(
                        BANK_B_NEXT.certificate().subject(),
                        BANK_B_NEXT.certificate().publicKey()))) {
            assertThat(verifyDigest(BANK_B, draft).issuer())
                    .isEqualTo(BANK_B.certificate().subject());
        }
    }

    @Test
    void a_confined_root_has_no_receipt_for_another_members_host() {
        var draft = signing(Name.parse("CN=Web,O=Bank B")).naming(List.of(AltName.parse("DNS:www.a.example")));

        assertRefused(ProblemCode.POLICY_VIOLATION, "www.a.example", () -> verifyDigest(BANK_B, draft));
    }

    @Test
    void no_role_frees_a_certificate_from_its_roots_names() {
        Name alice = Name.parse("CN=Alice,O=Bank A");
        Certificate foreign = OTHER_ROOT.certificate();
        for (CertificateDraft draft : List.of(
                signing(alice),
                signing(alice).forPurposes(List.of(KeyPurpose.RECEIPTS)),
                ReceiptKey.draft(List.of(BANK_B.certificate()), KEY.publicKey())
                        .forPurposes(List.of(KeyPurpose.RECEIPTS, KeyPurpose.SERVER)),
                authority(alice, KEY.publicKey()),
                authority(BANK_B_NEXT.certificate().subject(), KEY.publicKey()),
                authority(foreign.subject(), foreign.publicKey()))) {
            assertRefused(ProblemCode.POLICY_VIOLATION, "may not certify", () -> verifyDigest(BANK_B, draft));
        }
        TestAuthority posing = BANK_B.subordinate("CN=CA,O=Bank A");
        assertRefused(
                ProblemCode.POLICY_VIOLATION,
                "may not certify",
                () -> verifyDigest(posing, ReceiptKey.draft(List.of(posing.certificate()), KEY.publicKey())));
    }

    @Test
    void a_status_has_a_receipt_only_from_the_ca_that_answers_for_it() {
        Registration own = ISSUER.registration();
        assertThat(verify(receipt(ISSUER.revoke(ALICE.kem()), own)).issuer())
                .isEqualTo(ISSUER.certificate().subject());
        assertThat(verify(receipt(ISSUER.revoke(own), own)).issuer())
                .isEqualTo(CONSORTIUM.root().certificate().subject());
        assertRefused(ProblemCode.FORBIDDEN, "no say", () -> verify(receipt(ISSUER.release(own), own)));
        assertRefused(ProblemCode.FORBIDDEN, "no say", () -> verifyOthers(ALICE.identity()));
    }

    @Test
    void a_users_own_certificate_is_answered_for_by_that_users_ca_alone() {
        Registration dora = ISSUER.issue(delegated(KEY.publicKey()));
        Certificate identity = dora.certificate();
        Registration child = dora.child(
                CertificateDraft.kem(identity, ALICE.kemKey().publicKey(), identity.notBefore(), identity.notAfter())
                        .sign(identity, KEY));
        Receipt.Builder revocation = receipt(ISSUER.revoke(child), ISSUER.registration());

        assertRefused(ProblemCode.FORBIDDEN, "no say", () -> verify(revocation));
        assertThat(verify(revocation.addDelegation(der(child.certificate())).addDelegation(der(identity)))
                        .issuer())
                .isEqualTo(identity.subject());
        assertRefused(ProblemCode.FORBIDDEN, "no say", () -> verifyOthers(child, child, dora));
        Registration withOurKey =
                OTHER_ROOT.issue(delegated(ISSUER.certificate().publicKey()));
        assertRefused(ProblemCode.FORBIDDEN, "no say", () -> verifyOthers(ALICE.kem(), ALICE.kem(), withOurKey));
    }

    private static void verifyOthers(Registration revoked, Registration... delegation) {
        Receipt.Builder receipt = receipt(OTHER_ROOT.revoke(revoked), OTHER_ROOT.registration());
        Stream.of(delegation).forEach(link -> receipt.addDelegation(der(link.certificate())));
        verify(receipt.setTime(Timestamps.of(CONSORTIUM.now())), receiptKeyOf(OTHER_ROOT), KEY);
    }

    private static VerifiedReceipt verifyDigest(TestAuthority authority, CertificateDraft draft) {
        Registration issued = authority.issue(draft);
        Certificate signer = receiptKeyOf(authority);
        LedgerRecord batch = DigestBatches.sign(
                CONSORTIUM.id(),
                authority.registration().ref(),
                signer,
                KEY,
                List.of(ByteString.copyFrom(issued.certificate().hash())),
                signer.notBefore());
        return verify(receipt(batch, issued).setTime(Timestamps.of(CONSORTIUM.now())), signer, KEY);
    }

    private static CertificateDraft signing(Name subject) {
        return CertificateDraft.signing(subject, KEY.publicKey(), SIGNER.notBefore(), SIGNER.notAfter());
    }

    private static CertificateDraft authority(Name subject, PublicKey key) {
        return CertificateDraft.authority(subject, key, OptionalInt.empty(), SIGNER.notBefore(), SIGNER.notAfter());
    }

    private static CertificateDraft delegated(PublicKey key) {
        return CertificateDraft.identity(
                        Name.parse("CN=Dora"), key, UUID.randomUUID(), SIGNER.notBefore(), SIGNER.notAfter())
                .delegating();
    }

    private static void assertEachFlipFails(IntStream bits) {
        ByteString genuine = sign(digest(), KEY);
        VERIFIER.verify(genuine);
        assertThat(bits.filter(bit -> bit / 8 < genuine.size()).filter(bit -> {
                    byte[] changed = genuine.toByteArray();
                    changed[bit / 8] ^= (byte) (1 << (bit % 8));
                    return Problems.refusal(() -> VERIFIER.verify(ByteString.copyFrom(changed)))
                            .isEmpty();
                }))
                .as("the bits that may change")
                .isEmpty();
    }

    private static Certificate receiptKeyOf(TestAuthority authority) {
        return authority
                .issue(ReceiptKey.draft(List.of(authority.certificate()), KEY.publicKey()))
                .certificate();
    }

    private static Receipt.Builder full() {
        return receipt(ALICE.identity().toRecord(), ALICE.identity());
    }

    private static Receipt.Builder digest() {
        List<ByteString> leaves = Stream.of(
                        SIGNER, ALICE.kem().certificate(), ALICE.identity().certificate())
                .map(certificate -> ByteString.copyFrom(certificate.hash()))
                .toList();
        LedgerRecord batch = DigestBatches.sign(
                CONSORTIUM.id(), ISSUER.registration().ref(), SIGNER, KEY, leaves, SIGNER.notBefore());
        return receipt(batch, ALICE.identity())
                .setIndex(2)
                .addAllPath(DigestBatches.tree(leaves).path(2));
    }

    private static Receipt.Builder receipt(LedgerRecord record, Registration first) {
        return Receipt.newBuilder()
                .setConsortium(CONSORTIUM.id())
                .setRecord(record)
                .addAllChain(Chain.ancestry(first, CONSORTIUM).stream()
                        .map(link -> der(link.certificate()))
                        .toList())
                .setChannel("pqtrust")
                .setTxId("ab12")
                .setBlock(7)
                .setSigner(der(SIGNER))
                .setTime(Timestamps.of(SIGNER.notBefore()));
    }

    private static VerifiedReceipt verify(Receipt.Builder receipt) {
        return verify(receipt, SIGNER, KEY);
    }

    private static VerifiedReceipt verify(Receipt.Builder receipt, Certificate signer, PrivateKey key) {
        return VERIFIER.verify(sign(receipt.setSigner(der(signer)), key));
    }

    private static ByteString sign(Receipt.Builder receipt, PrivateKey key) {
        return Purpose.RECEIPT
                .sign(receipt.getConsortium(), receipt.build(), key)
                .toByteString();
    }

    private static ByteString der(Certificate certificate) {
        return ByteString.copyFrom(certificate.der());
    }

    private static LedgerRecord signed(AuditHead head, TestAuthority signer) {
        return LedgerRecord.newBuilder()
                .setAuditHead(Purpose.AUDIT_HEAD.sign(CONSORTIUM.id(), head, signer.key()))
                .build();
    }
}
