package io.pqtrust.fuzz;

import static io.pqtrust.fuzz.Target.attempt;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.api.record.v1.GapProof;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Receipt;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.TrustList;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.crypto.Signer;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.EvidenceVerifier;
import io.pqtrust.pki.envelope.EnvelopeDraft;
import io.pqtrust.pki.envelope.Prekey;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.receipt.DigestBatches;
import io.pqtrust.pki.receipt.ReceiptKey;
import io.pqtrust.pki.receipt.ReceiptVerifier;
import io.pqtrust.pki.receipt.VerifiedReceipt;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Heartbeats;
import io.pqtrust.pki.status.StatusTree;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.trust.TrustListDraft;
import io.pqtrust.pki.trust.TrustListFile;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Pem;
import io.pqtrust.pki.x509.Serial;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a client is handed. Where a payload is fuzzed, its rightful signer then signs it, as a dishonest one could. */
final class RecordTargets {
    private final TestConsortium consortium;
    private final TestAuthority ca;
    private final TestUser alice;
    private final TestUser bob;
    private final PrivateKey receiptKey = PrivateKey.generate(Catalogue.ML_DSA_44);
    private final Certificate receiptSigner;

    RecordTargets(TestConsortium consortium) {
        this.consortium = consortium;
        ca = consortium.issuer();
        alice = consortium.user("Alice");
        bob = consortium.user("Bob");
        receiptSigner = ca.issue(ReceiptKey.draft(List.of(ca.certificate()), receiptKey.publicKey()))
                .certificate();
    }

    List<Target> all() {
        ca.revoke(consortium.user("Mallory").identity());
        return List.of(trustList(), evidence(), envelope(), receipt(), statusProof());
    }

    static Signed signed(String consortium, Purpose purpose, byte[] payload, Signer key) {
        ByteString bytes = ByteString.copyFrom(payload);
        return Signed.newBuilder()
                .setVersion(purpose.version())
                .setPayload(bytes)
                .setSignature(ByteString.copyFrom(key.sign(purpose.message(consortium, bytes))))
                .build();
    }

    private Target trustList() {
        TrustList next = consortium
                .nextList()
                .setRoots(0, TestConsortium.trusted(consortium.root(), TestConsortium.ORG1, "O=Org1"))
                .build();
        String first = consortium.trustListFile();
        return Target.of("trust-list", Target.messages(Consortium.sign(next, consortium.governanceKeys())), input -> {
            PkiFile file = PkiFile.of((first + Pem.encode("PQTRUST TRUST LIST", input)).getBytes(UTF_8));
            attempt(() -> TrustListDraft.read(file).missingSignatures());
            assertThat(TrustListFile.read(file).getLast().list()).isEqualTo(next);
        });
    }

    private Target evidence() {
        return Target.of("evidence", Target.messages(consortium.evidence(bob)), input -> {
            var verifier = EvidenceVerifier.of(
                    Records.parse(Evidence.parser(), ByteString.copyFrom(input), "evidence"), consortium.trustList());
            attempt(() -> verifier.verifyPastSigner(
                    bob.identity().ref(), Targets.NOW, Targets.NOW, Heartbeats.DEFAULT_MAX_AGE));
            assertThat(verifier.verify(bob.kem().ref().serial(), Targets.NOW, Heartbeats.DEFAULT_MAX_AGE)
                            .leaf())
                    .isEqualTo(bob.kem());
        });
    }

    private Target envelope() {
        Secret key = Secret.random();
        PrivateKey prekey = PrivateKey.generate(Catalogue.ML_KEM_512);
        SealedEnvelope forwardSecret = new EnvelopeDraft(
                        consortium.id(), alice.identity(), key, "context", Targets.NOW, Duration.ofDays(1))
                .add(
                        bob.kem(),
                        Optional.of(new Prekey(
                                new PrekeyId(ByteString.copyFrom(new byte[Sha256.BYTES])), prekey.publicKey())))
                .sign(alice.identityKey());
        return Target.of(
                "envelope",
                Target.messages(consortium.envelope(key, "", alice, alice, bob).content(), forwardSecret.content()),
                input -> assertThat(
                                SealedEnvelope.of(signed(consortium.id(), Purpose.ENVELOPE, input, alice.identityKey()))
                                        .open(
                                                consortium.id(),
                                                alice.identity().certificate(),
                                                bob.kem().certificate(),
                                                bob.kemKey(),
                                                id -> Optional.of(prekey)))
                        .isEqualTo(key));
    }

    private Target receipt() {
        List<ByteString> leaves = Stream.of(bob.identity(), alice.identity(), bob.kem())
                .map(leaf -> ByteString.copyFrom(leaf.certificate().hash()))
                .toList();
        LedgerRecord batch = DigestBatches.sign(
                consortium.id(), ca.registration().ref(), receiptSigner, receiptKey, leaves, Targets.NOW);
        ReceiptVerifier verifier =
                ReceiptVerifier.trusting(PkiFile.of(consortium.trustListFile().getBytes(UTF_8)));
        return Target.of(
                "receipt",
                Target.messages(
                        receipt(alice.identity().toRecord(), alice.identity()).build(),
                        receipt(batch, alice.identity())
                                .setIndex(1)
                                .addAllPath(DigestBatches.tree(leaves).path(1))
                                .build(),
                        receipt(ca.revoke(consortium.user("Eve").identity()), ca.registration())
                                .build(),
                        receipt(ca.heartbeat(), ca.registration()).build(),
                        receipt(consortium.envelope(alice, bob).toRecord(), alice.identity())
                                .build(),
                        receipt(consortium.trustList().toRecord(), ca.registration())
                                .build()),
                input -> {
                    VerifiedReceipt read = verifier.verify(signed(consortium.id(), Purpose.RECEIPT, input, receiptKey)
                            .toByteString());
                    assertThat(List.of(read.kind(), read.serial(), read.issuer(), read.recordId(), read.heartbeat()))
                            .doesNotContain("");
                });
    }

    private Receipt.Builder receipt(LedgerRecord record, Registration first) {
        return Receipt.newBuilder()
                .setConsortium(consortium.id())
                .setRecord(record)
                .addAllChain(Chain.ancestry(first, consortium).stream()
                        .map(link -> ByteString.copyFrom(link.certificate().der()))
                        .toList())
                .setSigner(ByteString.copyFrom(receiptSigner.der()))
                .setTime(Timestamps.of(Targets.NOW));
    }

    /** No Merkle path may show that a revoked certificate lies in a gap. */
    private Target statusProof() {
        List<CertificateRef> revoked = IntStream.range(1, 7)
                .mapToObj(
                        serial -> new CertificateRef(new Serial(BigInteger.valueOf(serial)), "ab".repeat(Sha256.BYTES)))
                .toList();
        var tree = new StatusTree(revoked);
        return Target.of(
                "merkle-proof",
                Target.messages(tree.prove(alice.identity().ref()).orElseThrow()),
                input -> {
                    GapProof proof = Records.parse(GapProof.parser(), ByteString.copyFrom(input), "proof");
                    assertThat(revoked)
                            .noneMatch(certificate -> StatusTree.provesGood(tree.root(), certificate, proof));
                    Records.require(
                            StatusTree.provesGood(tree.root(), alice.identity().ref(), proof), "the proof fails");
                });
    }
}
