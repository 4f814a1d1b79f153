package io.pqtrust.fuzz;

import static io.pqtrust.fuzz.Target.attempt;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.confidential.v1.AttestationClaim;
import io.pqtrust.api.confidential.v1.AttestationInput;
import io.pqtrust.api.confidential.v1.Call;
import io.pqtrust.api.confidential.v1.CredentialGrant;
import io.pqtrust.api.confidential.v1.Presentation;
import io.pqtrust.api.confidential.v1.RangeClaim;
import io.pqtrust.api.confidential.v1.RangeCredential;
import io.pqtrust.api.confidential.v1.SignatureForm;
import io.pqtrust.api.confidential.v1.VaultAction;
import io.pqtrust.api.confidential.v1.VaultChange;
import io.pqtrust.api.confidential.v1.VaultEpoch;
import io.pqtrust.api.confidential.v1.VaultMaterial;
import io.pqtrust.api.confidential.v1.VaultQuery;
import io.pqtrust.api.confidential.v1.VaultReader;
import io.pqtrust.api.contract.v1.Batch;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.contract.v1.Outcomes;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.api.record.v1.AuditHead;
import io.pqtrust.api.record.v1.CertificateRecord;
import io.pqtrust.api.record.v1.Confirmation;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.TrustList;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.chaincode.MemoryLedger;
import io.pqtrust.chaincode.PqAttest;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.chaincode.PqProof;
import io.pqtrust.chaincode.PqUser;
import io.pqtrust.chaincode.PqVault;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.crypto.Signer;
import io.pqtrust.pki.Mutations;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestPrekeys;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.attest.AttestationId;
import io.pqtrust.pki.attest.DocumentDigest;
import io.pqtrust.pki.audit.AuditChain;
import io.pqtrust.pki.envelope.KeyConfirmation;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.proof.SignedCredential;
import io.pqtrust.pki.receipt.DigestBatches;
import io.pqtrust.pki.receipt.ReceiptKey;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.status.Heartbeats;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.vault.NestedCipher;
import io.pqtrust.pki.vault.VaultId;
import io.pqtrust.pki.vault.VaultMaterials;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The contracts' arguments, on a ledger that starts afresh for each input. A rightful signer signs each payload. */
final class ContractTargets {
    private static final String ORG = TestConsortium.ORG1;
    private static final String CHANNEL = MemoryLedger.CHANNEL;

    private final TestConsortium consortium;
    private final TestAuthority ca;
    private final TestUser alice;
    private final TestUser bob;
    private final TestPrekeys prekeys;
    private final SealedEnvelope envelope;
    private final Call call;
    private final NestedCipher cipher;
    private final MemoryLedger ledger = new MemoryLedger(Targets.CLOCK);

    /** One way to turn a payload into a record. */
    private record Kind(Message seed, Function<byte[], LedgerRecord.Builder> record) {}

    /** A function that takes a signed request. */
    private record Request(String contract, String function, Purpose purpose, Message seed, Message input) {}

    ContractTargets(TestConsortium consortium) {
        this.consortium = consortium;
        ca = consortium.issuer();
        alice = consortium.user("Alice");
        bob = consortium.user("Bob");
        prekeys = new TestPrekeys(consortium, bob, 2, 2);
        envelope = consortium.envelope(bob, alice);
        call = Call.newBuilder()
                .setChannel(CHANNEL)
                .setSigner(alice.identity().ref().toId())
                .setTime(Timestamps.of(Targets.NOW))
                .build();
        cipher = new NestedCipher(
                CHANNEL, VaultId.random(alice.identity().certificate().userId().orElseThrow()));
        Stream.of(consortium.founding(), alice.records(), bob.records(), List.of(prekeys.record(), envelope.toRecord()))
                .flatMap(List::stream)
                .forEachOrdered(record -> submit(ledger, record));
    }

    List<Target> all() {
        return List.of(records(), batches(), requests(), queries());
    }

    private Target records() {
        TestUser carol = consortium.user("Carol");
        PrivateKey receiptKey = PrivateKey.generate(Catalogue.ML_DSA_44);
        LedgerRecord digests = DigestBatches.sign(
                consortium.id(),
                ca.registration().ref(),
                ca.issue(ReceiptKey.draft(List.of(ca.certificate()), receiptKey.publicKey()))
                        .certificate(),
                receiptKey,
                List.of(ByteString.EMPTY),
                Targets.NOW);
        AuditHead head = AuditHead.newBuilder()
                .setSigner(ca.registration().ref().toId())
                .setTime(Timestamps.of(Targets.NOW))
                .setPosition(new AuditChain(1, "ab".repeat(Sha256.BYTES)).toProto())
                .build();
        Signed confirmation = KeyConfirmation.sign(
                        consortium.id(),
                        envelope.id(),
                        Secret.random(),
                        alice.identity(),
                        alice.identityKey(),
                        Targets.NOW)
                .signed();
        List<Kind> kinds = List.of(
                new Kind(
                        consortium.nextList().build(),
                        payload -> record().setTrustList(Consortium.sign(
                                Records.parse(TrustList.parser(), ByteString.copyFrom(payload), "list"),
                                consortium.governanceKeys().subList(0, 2)))),
                new Kind(carol.identity().toProto(), payload -> {
                    CertificateRecord read =
                            Records.parse(CertificateRecord.parser(), ByteString.copyFrom(payload), "record");
                    return record().setCertificate(read.toBuilder()
                            .setDer(ByteString.copyFrom(
                                    Mutations.signedAgain(read.getDer().toByteArray(), ca.key()))));
                }),
                new Kind(
                        Statuses.read(ca.hold(carol.identity()).getStatus()),
                        payload -> record().setStatus(signed(Purpose.STATUS, payload, ca.key()))),
                new Kind(
                        Heartbeats.read(ca.heartbeat().getHeartbeat()),
                        payload -> record().setHeartbeat(signed(Purpose.HEARTBEAT, payload, ca.key()))),
                new Kind(head, payload -> record().setAuditHead(signed(Purpose.AUDIT_HEAD, payload, ca.key()))),
                new Kind(
                        DigestBatches.read(digests.getDigestBatch()),
                        payload -> record().setDigestBatch(signed(Purpose.DIGEST_BATCH, payload, receiptKey))),
                new Kind(
                        prekeys.envelope(alice, 0).content(),
                        payload -> record().setEnvelope(signed(Purpose.ENVELOPE, payload, alice.identityKey()))),
                new Kind(
                        SignedPrekeys.of(new TestPrekeys(consortium, alice, 2, 1)
                                        .record()
                                        .getPrekeys())
                                .content(),
                        payload -> record().setPrekeys(signed(Purpose.PREKEYS, payload, alice.identityKey()))),
                new Kind(
                        Purpose.CONFIRMATION.peek(confirmation, Confirmation.parser()),
                        payload ->
                                record().setConfirmation(signed(Purpose.CONFIRMATION, payload, alice.identityKey()))));
        return target(
                "contract-record",
                IntStream.range(0, kinds.size())
                        .mapToObj(kind -> Fields.of(
                                new byte[] {(byte) kind}, kinds.get(kind).seed().toByteArray()))
                        .toList(),
                input -> {
                    Fields fields = Fields.in(input);
                    MemoryLedger copy = ledger.copy();
                    submit(
                            copy,
                            fields.choose(0, kinds)
                                    .record()
                                    .apply(fields.get(1))
                                    .build());
                    // What was accepted must not stop those who read it later.
                    attempt(() -> query(
                            copy,
                            PqCa.NAME,
                            PqCa.VERIFY_CERTIFICATE,
                            bob.kem().ref().serial().toString().getBytes(UTF_8)));
                });
    }

    private Target batches() {
        return target(
                "contract-batch",
                Target.messages(
                        Batch.newBuilder()
                                .addAllRecords(consortium.user("Dave").records())
                                .addRecords(ca.heartbeat())
                                .build(),
                        Batch.newBuilder()
                                .addRecords(prekeys.envelope(alice, 1).toRecord())
                                .addRecords(prekeys.record())
                                .build()),
                input -> Contract.anchoring()
                        .forEach(contract -> ledger.copy()
                                .submit(ORG, contract.name(), Contract.SUBMIT, List.of(ByteString.copyFrom(input)))));
    }

    private Target requests() {
        List<Request> requests = Stream.of(List.of(attestation(), presentation()), vault())
                .flatMap(List::stream)
                .toList();
        return target(
                "contract-request",
                IntStream.range(0, requests.size())
                        .mapToObj(index -> Fields.of(
                                new byte[] {(byte) index},
                                requests.get(index).seed().toByteArray(),
                                requests.get(index).input().toByteArray()))
                        .toList(),
                input -> {
                    Fields fields = Fields.in(input);
                    send(ledger.copy(), fields.choose(0, requests), fields.get(1), fields.get(2));
                });
    }

    private Target queries() {
        List<String> functions = List.of(
                PqCa.QUERY_TRUST_LIST,
                PqCa.QUERY_CERTIFICATE,
                PqCa.QUERY_LINEAGE,
                PqCa.VERIFY_CERTIFICATE,
                PqCa.QUERY_AUDIT_HEADS,
                PqUser.QUERY_ENVELOPE,
                PqAttest.QUERY,
                PqAttest.FIND,
                PqProof.QUERY,
                PqVault.DESCRIBE);
        return new Target(
                "contract-query",
                Target.texts(
                        "1",
                        ORG,
                        bob.kem().ref().serial().toString(),
                        bob.kem().ref().toString(),
                        envelope.id().toString(),
                        cipher.id().toString(),
                        "ab".repeat(32) + "/0"),
                List.of(),
                input -> Contract.all()
                        .forEach(contract -> functions.forEach(
                                function -> attempt(() -> query(ledger, contract.name(), function, input)))));
    }

    private Request attestation() {
        AttestationId id = AttestationId.random();
        byte[] document = "I agree".getBytes(UTF_8);
        DocumentDigest digest = DocumentDigest.of(document);
        PrivateKey key = PrivateKey.generate(Catalogue.ML_DSA_44);
        ByteString signature = ByteString.copyFrom(key.sign(document));
        return new Request(
                PqAttest.NAME,
                PqAttest.ATTEST,
                Purpose.ATTESTATION,
                AttestationClaim.newBuilder()
                        .setCall(call)
                        .setLocator(id.locator())
                        .setDocumentCommitment(id.commitTo(digest))
                        .setListedDigest(digest.bytes())
                        .setForm(SignatureForm.SIGNATURE_FORM_DOCUMENT)
                        .setSignatureCommitment(id.commitToSignature(signature))
                        .setKeyHash(ByteString.copyFrom(key.publicKey().hash()))
                        .build(),
                AttestationInput.newBuilder()
                        .setId(id.toString())
                        .setDigest(digest.bytes())
                        .setDocument(ByteString.copyFrom(document))
                        .setSignature(signature)
                        .setPublicKey(ByteString.copyFrom(key.publicKey().encoded()))
                        .build());
    }

    private Request presentation() {
        CredentialGrant grant = SignedCredential.grant(
                consortium.id(),
                RangeCredential.newBuilder()
                        .setChannel(CHANNEL)
                        .setIssuer(bob.identity().ref().toId())
                        .setHolderKeyHash(ByteString.copyFrom(
                                alice.identityKey().publicKey().hash()))
                        .setAttribute("balance")
                        .setExpiresAt(Timestamps.of(Targets.NOW.plusSeconds(60))),
                50_000,
                bob.identityKey());
        RangeClaim.Builder claim = RangeClaim.newBuilder()
                .setCredential(grant.getCredential())
                .setAtLeast(99)
                .setProof(SignedCredential.of(grant.getCredential())
                        .secretsIn(grant)
                        .prove(99)
                        .orElseThrow());
        return new Request(
                PqProof.NAME,
                PqProof.PROVE,
                Purpose.PRESENTATION,
                Presentation.newBuilder()
                        .setCall(call)
                        .setVerifier("Library")
                        .setNonce("0".repeat(16))
                        .setRange(claim)
                        .build(),
                VaultMaterial.getDefaultInstance());
    }

    /** Puts a record on the ledger, and gives what may follow. */
    private List<Request> vault() {
        Secret key = Secret.random();
        NestedCipher.Core core = cipher.encrypt(0, ByteString.copyFromUtf8("content"));
        ByteString ciphertext = core.ciphertextUnder(key);
        VaultEpoch first = VaultEpoch.newBuilder()
                .setCoreHash(core.hash())
                .setEnvelopeId(envelope.id().toString())
                .addReaders(VaultReader.newBuilder()
                        .setUserId(bob.identity()
                                .certificate()
                                .userId()
                                .orElseThrow()
                                .toString())
                        .setIdentity(bob.identity().ref().toId()))
                .build();
        Request put = change(
                VaultAction.VAULT_ACTION_PUT,
                first.toBuilder(),
                VaultMaterial.newBuilder().setCiphertext(ciphertext));
        send(ledger, put, put.seed().toByteArray(), put.input().toByteArray());
        VaultQuery query = VaultQuery.newBuilder()
                .setCall(call)
                .setId(cipher.id().toString())
                .setCursor("0")
                .build();
        return List.of(
                change(
                        VaultAction.VAULT_ACTION_ROTATE,
                        first.toBuilder().setNumber(1).setLayers(1),
                        VaultMaterial.newBuilder().setToken(cipher.token(0, ciphertext, key, key))),
                change(
                        VaultAction.VAULT_ACTION_REPLACE,
                        first.toBuilder().setNumber(1),
                        VaultMaterial.newBuilder().setCiphertext(ciphertext)),
                new Request(PqVault.NAME, PqVault.READ, Purpose.VAULT_QUERY, query, VaultMaterial.getDefaultInstance()),
                new Request(
                        PqVault.NAME, PqVault.LIST, Purpose.VAULT_QUERY, query, VaultMaterial.getDefaultInstance()));
    }

    private Request change(VaultAction action, VaultEpoch.Builder epoch, VaultMaterial.Builder content) {
        VaultMaterial material = content.setOwnerKey(ByteString.copyFrom(new byte[VaultMaterials.OWNER_KEY_BYTES]))
                .build();
        return new Request(
                PqVault.NAME,
                PqVault.CHANGE,
                Purpose.VAULT_CHANGE,
                VaultChange.newBuilder()
                        .setCall(call)
                        .setId(cipher.id().toString())
                        .setAction(action)
                        .setEpoch(epoch)
                        .setMaterialHash(VaultMaterials.hash(material))
                        .build(),
                material);
    }

    private void send(MemoryLedger to, Request request, byte[] payload, byte[] input) {
        to.submit(
                ORG,
                request.contract(),
                request.function(),
                List.of(signed(request.purpose(), payload, alice.identityKey()).toByteString()),
                Map.of(Contract.INPUT, ByteString.copyFrom(input)));
    }

    /** A record gets a verdict, and never fails its batch. */
    private static void submit(MemoryLedger to, LedgerRecord record) {
        List<ByteString> batch =
                List.of(Batch.newBuilder().addRecords(record).build().toByteString());
        List<ByteString> result = new ArrayList<>();
        assertThat(Problems.refusal(() -> result.add(to.submit(ORG, Contract.storing(record), Contract.SUBMIT, batch))))
                .isEmpty();
        Outcome outcome = Records.stored(Outcomes.parser(), result.getFirst().toByteArray())
                .getOutcomes(0);
        Records.require(outcome.getVerdict() == Verdict.VERDICT_ACCEPTED, outcome.getReason());
    }

    private static void query(MemoryLedger on, String contract, String function, byte[] argument) {
        on.evaluate(ORG, contract, function, List.of(ByteString.copyFrom(argument)));
    }

    private Signed signed(Purpose purpose, byte[] payload, Signer key) {
        return RecordTargets.signed(consortium.id(), purpose, payload, key);
    }

    private static LedgerRecord.Builder record() {
        return LedgerRecord.newBuilder();
    }

    private static Target target(String name, List<byte[]> seeds, Target.Reader reader) {
        return new Target(name, seeds, List.of(ProblemException.class), reader);
    }
}
