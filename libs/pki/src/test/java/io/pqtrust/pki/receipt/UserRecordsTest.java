package io.pqtrust.pki.receipt;

import static io.pqtrust.pki.Refusals.assertRefused;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class UserRecordsTest {
    private final TestConsortium consortium = new TestConsortium();
    private final TestUser alice = consortium.user("Alice");
    private final LedgerRecord envelope = consortium.envelope(alice, alice).toRecord();

    @Test
    void prekeys_count_as_their_holders() {
        var draft = SignedPrekeys.draft(
                alice.kem(), List.of(alice.kemKey().publicKey()), consortium.now(), Duration.ofDays(1));
        LedgerRecord prekeys = SignedPrekeys.sign(consortium.id(), draft.setShare(1), alice.identityKey())
                .toRecord();

        UserRecords.requireSignedBy(prekeys, chain(alice.identity()), consortium.id());

        assertRefused(
                ProblemCode.BAD_SIGNATURE,
                "does not verify",
                () -> UserRecords.requireSignedBy(
                        prekeys, chain(consortium.user("Bob").identity()), consortium.id()));
    }

    @Test
    void another_ca_cannot_claim_a_record_by_certifying_its_signers_key() {
        Certificate real = alice.identity().certificate();
        Registration copy = consortium
                .newRoot("CN=Other")
                .issue(CertificateDraft.identity(
                                real.subject(), real.publicKey(), UUID.randomUUID(), real.notBefore(), real.notAfter())
                        .numbered(real.serial()));

        UserRecords.requireSignedBy(envelope, chain(alice.identity()), consortium.id());

        assertRefused(
                ProblemCode.MALFORMED_RECORD,
                "another signer",
                () -> UserRecords.requireSignedBy(envelope, chain(copy), consortium.id()));
    }

    private List<Certificate> chain(Registration leaf) {
        return Chain.ancestry(leaf, consortium).stream()
                .map(Registration::certificate)
                .toList();
    }
}
