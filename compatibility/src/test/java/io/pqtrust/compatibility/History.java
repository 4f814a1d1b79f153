package io.pqtrust.compatibility;

import static io.pqtrust.compatibility.DataSet.CONTENT;
import static io.pqtrust.compatibility.DataSet.PASSWORD;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Json;
import io.pqtrust.api.access.v1.CreateTokenRequest;
import io.pqtrust.api.access.v1.Role;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CreateCodeRequest;
import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.api.ca.v1.GetReceiptRequest;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.ca.v1.IssuerPolicy;
import io.pqtrust.api.ca.v1.ListCertificatesResponse;
import io.pqtrust.api.record.v1.Policy;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Proofs;
import io.pqtrust.client.RekeyOptions;
import io.pqtrust.client.SealedFiles;
import io.pqtrust.client.SendOptions;
import io.pqtrust.client.Service;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.client.audit.AuditListener;
import io.pqtrust.client.audit.AuditReport;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.attest.DocumentDigest;
import io.pqtrust.pki.audit.AuditVerdict;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.proof.Challenge;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.trust.TrustListDraft;
import io.pqtrust.pki.trust.TrustListFile;
import io.pqtrust.pki.vault.VaultId;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A short life of a consortium, which leaves something in every stored format. {@link DataSetIT} reads it back. */
record History(PqTrust client, DataSet data) {
    private static final byte[] BYTES = CONTENT.getBytes(UTF_8);

    static void write(PastStack stack, DataSet data) throws IOException {
        Files.createDirectories(data.file(""));
        try (PqTrust client = stack.client(data.home()).build()) {
            var history = new History(client, data);
            history.governance(Path.of(stack.running().setting("PQTRUST_GOVERNANCE_KEY")));
            history.users();
            history.certificates();
            Session alice = client.session("alice");
            Session bob = client.session("bob");
            history.exchanges(alice, bob);
            history.contracts(alice, bob);
            history.settle();
        }
    }

    static CertificateRequest request(String name) {
        return CertificateRequest.create(Name.parse(subject(name)), PrivateKey.generate(Catalogue.ML_DSA_44));
    }

    static String subject(String name) {
        return "CN=" + name + ",O=Test data";
    }

    private void governance(Path keyFile) throws IOException {
        PrivateKey governor = PkiFile.of(Files.readAllBytes(keyFile)).privateKey();
        client.governance()
                .submit(change(Policy.newBuilder().setMinimumLevel(2)).signedBy(governor));
        Files.writeString(
                data.file("trust-list.pem"),
                TrustListFile.write(client.governance().history()));
        Files.writeString(
                data.file("unsigned-change.pem"),
                change(Policy.newBuilder().setMinimumLevel(1)).file());
    }

    private TrustListDraft change(Policy.Builder policy) {
        List<Consortium> history = client.governance().history();
        return TrustListDraft.after(
                history, history.getLast().list().toBuilder().setPolicy(policy).build());
    }

    private void users() throws IOException {
        client.enroll("alice", EnrollmentOptions.of(subject("Alice")));
        client.rekey("alice", RekeyOptions.defaults());
        client.enroll("bob", EnrollmentOptions.of(subject("Bob")).withProfile("delegated"));
        client.custody().enroll("carol", EnrollmentOptions.of(subject("Carol")), PASSWORD.toCharArray());
        client.hostedKeys().deposit("carol", PASSWORD.toCharArray());
        data.tell(
                "token",
                client.tokens(Service.CA)
                        .create(CreateTokenRequest.newBuilder()
                                .setName("desk")
                                .setRole(Role.ROLE_AUDITOR)
                                .build())
                        .getToken());
        data.tell(
                "code",
                client.codes()
                        .create(CreateCodeRequest.newBuilder()
                                .setSubject(subject("Dave"))
                                .build())
                        .getCode());
    }

    private void certificates() throws IOException {
        client.profiles()
                .set(client.profiles().get("tls-client").toBuilder()
                        .setName("devices")
                        .setValidity("30d")
                        .build());
        client.issuers()
                .create(CreateIssuerRequest.newBuilder()
                        .setName("devices")
                        .setAlgorithm("ML-DSA-44")
                        .setPolicy(IssuerPolicy.newBuilder().addAlgorithms("ML-DSA-44"))
                        .build());
        Serial revoked = issue("revoked", "identity", "default");
        Serial held = issue("held", "devices", "devices");
        Serial digest = issue("digest", "private", "default");
        client.certificates().revoke(revoked, RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);
        client.certificates().revoke(held, RevocationReason.REVOCATION_REASON_CERTIFICATE_HOLD);
        client.certificates().awaitRevocationAnchored(revoked);
        client.certificates().awaitRevocationAnchored(held);
        Files.writeString(
                data.file("digest.receipt"), client.receipts().get(digest).getPem());
        Files.writeString(
                data.file("revoked.receipt"),
                client.receipts()
                        .get(GetReceiptRequest.newBuilder()
                                .setSerial(revoked.toString())
                                .setRevocation(true)
                                .build())
                        .getPem());
    }

    private Serial issue(String name, String profile, String issuer) throws IOException {
        Serial serial = Serial.parse(client.certificates()
                .issue(IssueCertificateRequest.newBuilder()
                        .setCsr(ByteString.copyFrom(request(name).der()))
                        .setProfile(profile)
                        .setIssuer(issuer)
                        .build())
                .getSerial());
        client.certificates().awaitAnchored(serial);
        data.tell(name, serial);
        return serial;
    }

    private void exchanges(Session alice, Session bob) throws IOException {
        List<VerifiedUser> recipient = List.of(alice.directory().find(subject("Bob")));
        SendOptions options = SendOptions.of(CONTENT).requiringForwardSecrecy();
        SharedKey confirmed = alice.send(recipient, options);
        bob.acknowledge(bob.receive(confirmed.id()));
        PastStack.await("the confirmation")
                .until(() -> !alice.confirmedBy(confirmed.id(), confirmed.key()).isEmpty());
        data.tell("confirmed", confirmed.id());
        Files.write(data.file("confirmed.key"), confirmed.key().reveal());

        bob.topUpPrekeys();
        SharedKey waiting = alice.send(recipient, options);
        data.tell("waiting", waiting.id());
        Files.write(data.file("waiting.key"), waiting.key().reveal());
        Files.write(
                data.file("waiting.envelope"),
                client.ledger().envelope(waiting.id()).toByteArray());
        Files.write(data.file("content.encrypted"), waiting.encrypt(BYTES));
        try (OutputStream sealed = Files.newOutputStream(data.file("content.sealed"))) {
            SealedFiles.seal(new ByteArrayInputStream(BYTES), sealed, recipient);
        }
    }

    private void contracts(Session alice, Session bob) throws IOException {
        VerifiedUser reader = alice.directory().find(subject("Bob"));
        VaultId record = VaultId.parse(client.vault(alice).put(BYTES).getId());
        client.vault(alice).rotate(record, List.of(reader));
        client.vault(bob).get(record);
        data.tell("vault", record);

        data.tell(
                "attestation",
                client.attestations()
                        .listed()
                        .sign(alice, DocumentDigest.of(BYTES))
                        .getId());

        Proofs proofs = client.proofs();
        for (String name : List.of("spent.credential", "unspent.credential")) {
            Files.write(
                    data.file(name),
                    proofs.grant(alice, reader, DataSet.ATTRIBUTE, DataSet.BALANCE, Duration.ofDays(7)));
        }
        Challenge challenge = Challenge.random("library");
        proofs.proveAtLeast(bob, challenge, proofs.open(bob, data.bytes("spent.credential")), DataSet.BALANCE);
        data.tell("nonce", challenge.nonce());
    }

    /** Waits until the CA and the ledger agree, and notes what the CA then says. */
    private void settle() throws IOException {
        PastStack.await("every record, and a head of the audit log, to be anchored")
                .until(() -> {
                    AuditReport report = client.auditor().run(AuditListener.NONE);
                    return report.isClean()
                            && report.pending() == 0
                            && client.ledger().auditHeads().getHeadsCount() > 0;
                });
        var all = ListCertificatesResponse.newBuilder();
        for (Certificate listed : client.certificates().list()) {
            all.addCertificates(client.certificates().awaitAnchored(Serial.parse(listed.getSerial())).toBuilder()
                    .clearPem());
            data.tell(
                    "sha256." + listed.getSerial(),
                    Sha256.hex(client.certificates()
                            .get(Serial.parse(listed.getSerial()))
                            .getPemBytes()
                            .toByteArray()));
        }
        Files.write(data.file("certificates.json"), Json.print(all.build()));
        Files.write(data.file("default.crl"), client.issuers().crl("default"));
        for (Service service : Service.values()) {
            AuditVerdict log = client.auditLog(service).verifyChain();
            data.tell("log." + service, log.end().hash());
        }
    }
}
