package io.pqtrust.cli.dev;

import static io.pqtrust.cli.dev.DemoReporter.check;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ledger.v1.LedgerSummary;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.v1.Verification;
import io.pqtrust.cli.command.Text;
import io.pqtrust.client.Enrolled;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.LoginToken;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.client.Wallet;
import io.pqtrust.client.wallet.CertificateChain;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.x509.Serial;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Alice and Bob, from enrolment to revocation. Every value told comes from a service or from the SDK's checks. */
record DemoScenario(PqTrust client, DemoReporter reporter) {
    private static final String CONTEXT = "customer file 1047";
    private static final Duration LOOKUP_PAUSE = Duration.ofMillis(100);
    private static final int LOOKUPS = 300;

    void tell() {
        reporter.step("The ledger answers", this::ledger);
        Wallet alice = reporter.step("Alice enrols", details -> enroll("alice", "CN=Alice,O=Bank A", details));
        Wallet bob = reporter.step("Bob enrols", details -> enroll("bob", "CN=Bob,O=Bank B", details));
        reporter.step(
                "The contracts verify their anchored certificates", details -> anchored(List.of(alice, bob), details));
        Session session = reporter.step("Alice unlocks her wallet and logs in", details -> login(alice, details));
        reporter.step("Alice verifies Bob's chain herself", details -> verify(session, bob, details));
        SharedKey sent = reporter.step("Alice sends Bob an envelope", details -> send(session, bob, details));
        reporter.step("Bob derives the same key", details -> receive(bob, alice, sent, details));
        reporter.step(
                "Bob's one-time prekey is gone, and the envelope is shut for good",
                details -> shut(bob, sent, details));
        reporter.step("Alice checks Bob's confirmation", details -> confirmed(session, bob, sent, details));
        reporter.step("The CA revokes Bob", details -> revoke(bob, details));
        reporter.step("A second exchange is refused", details -> refused(session, bob, details));
    }

    private LedgerSummary ledger(List<String> details) {
        LedgerSummary ledger = client.ledger().status();
        details.add("records are anchored in " + Text.of(ledger.getKind()) + ", as " + ledger.getOrganisation());
        return ledger;
    }

    private Wallet enroll(String name, String subject, List<String> details) {
        Enrolled enrolled = client.enroll(name, EnrollmentOptions.of(subject));
        details.add(enrolled.identity().getSubject() + ", with keys made and kept on the client");
        for (Certificate certificate : List.of(enrolled.identity(), enrolled.kem())) {
            check(certificate.getAnchor().hasTxId(), "certificate " + certificate.getSerial() + " has no transaction");
            details.add(certificate.getAlgorithm() + " certificate " + certificate.getSerial());
            details.add("  anchored in " + Text.of(certificate.getAnchor()));
        }
        details.add(client.session(name).topUpPrekeys().getAvailableCount()
                + " signed one-time prekeys are on the ledger too");
        return enrolled.wallet();
    }

    private List<Serial> anchored(List<Wallet> wallets, List<String> details) {
        List<CertificateChain> credentials = wallets.stream()
                .flatMap(wallet -> Stream.of(wallet.identity(), wallet.kem()))
                .toList();
        for (CertificateChain credential : credentials) {
            check(
                    client.ledger()
                            .certificate(credential.serial())
                            .getPem()
                            .startsWith(credential.certificate().pem()),
                    "the ledger's copy of " + credential.certificate() + " differs from the wallet's");
            Verification verdict = client.ledger().verify(credential.serial());
            check(verdict.getValid(), "the contracts refuse " + credential.certificate() + ": " + verdict.getReason());
        }
        details.add("all " + credentials.size() + " match the wallets' copies, and are valid up to the root");
        return credentials.stream().map(CertificateChain::serial).toList();
    }

    private Session login(Wallet user, List<String> details) {
        Session session = client.session(user.name());
        LoginToken token = session.login();
        details.add("she signed a challenge with her %s key, and has a token until %s"
                .formatted(user.identity().certificate().publicKey().algorithm(), Text.of(token.expiresAt())));
        return session;
    }

    private VerifiedUser verify(Session session, Wallet bob, List<String> details) {
        VerifiedUser found = session.directory().find(bob.identity().serial());
        check(found.kem().equals(Optional.of(bob.kem().certificate())), "the directory gave another KEM certificate");
        details.add(bob.identity().chain().stream()
                .map(link -> link.subject() + " (" + link.publicKey().algorithm() + ")")
                .collect(Collectors.joining(" < ")));
        details.add("his KEM certificate is bound to that identity, and fresh CA-signed status shows neither revoked");
        return found;
    }

    private SharedKey send(Session session, Wallet bob, List<String> details) {
        SharedKey sent = session.send(bob.identity().serial(), CONTEXT);
        SealedEnvelope stored = SealedEnvelope.of(client.ledger().envelope(sent.id()));
        check(stored.id().equals(sent.id()), "the ledger holds another envelope under " + sent.id());
        details.add("envelope " + sent.id() + ", " + stored.signed().getSerializedSize() + " bytes");
        details.add("  anchored in " + Text.of(sent.anchor()));
        check(stored.isForwardSecret(), "the envelope spent no prekey");
        details.add(
                "it is encapsulated to Bob's certified key and to one of his prekeys, which the contract has now spent");
        details.add("her key's fingerprint is " + sent.fingerprint());
        return sent;
    }

    private SharedKey receive(Wallet bob, Wallet alice, SharedKey sent, List<String> details) {
        Session session = client.session(bob.name());
        check(
                StreamSupport.stream(session.inbox().spliterator(), false)
                        .anyMatch(item -> item.getId().equals(sent.id().toString())),
                "the envelope is not in Bob's inbox");
        SharedKey received = session.receive(sent.id());
        check(received.peer().serial().equals(alice.identity().serial()), "the envelope's sender is not Alice");
        check(received.key().equals(sent.key()), "Bob's key differs from Alice's");
        details.add("it is signed by " + received.peer().subject() + ", for \"" + received.context() + "\"");
        details.add("his key's fingerprint is " + received.fingerprint());
        return received;
    }

    private RefusedException shut(Wallet bob, SharedKey sent, List<String> details) {
        Session session = client.session(bob.name());
        session.acknowledge(session.receive(sent.id()));
        details.add("with the key in hand, he deleted the prekey's private half");
        Optional<RefusedException> refusal =
                refusal(() -> session.receive(sent.id())).filter(reason -> reason.is(ProblemCode.PREKEY_DELETED));
        check(refusal.isPresent(), "the envelope still opens");
        details.add("his long-term keys and the ledger no longer open it: "
                + refusal.orElseThrow().code());
        return refusal.orElseThrow();
    }

    private VerifiedUser confirmed(Session session, Wallet bob, SharedKey sent, List<String> details) {
        List<VerifiedUser> holders = session.confirmedBy(sent.id(), sent.key());
        for (int lookup = 0; lookup < LOOKUPS && holders.isEmpty(); lookup++) {
            LockSupport.parkNanos(LOOKUP_PAUSE.toNanos());
            holders = session.confirmedBy(sent.id(), sent.key());
        }
        check(
                holders.size() == 1
                        && holders.getFirst().serial().equals(bob.identity().serial()),
                "Bob's confirmation is missing");
        details.add(holders.getFirst().subject() + " signed a MAC that only a holder of the key could make");
        return holders.getFirst();
    }

    private Certificate revoke(Wallet bob, List<String> details) {
        Serial serial = bob.identity().serial();
        client.certificates().revoke(serial, RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);
        Certificate revoked = client.certificates().awaitRevocationAnchored(serial);
        for (CertificateChain credential : List.of(bob.identity(), bob.kem())) {
            check(
                    client.ledger()
                            .verify(credential.serial())
                            .getCode()
                            .equals(ProblemCode.CERTIFICATE_REVOKED.text()),
                    "the contracts do not find " + credential.certificate() + " revoked");
        }
        details.add("certificate " + serial + " is revoked");
        details.add("  anchored in " + Text.of(revoked.getRevocation().getAnchor()));
        details.add("the contracts now refuse it, and his KEM certificate with it");
        return revoked;
    }

    private RefusedException refused(Session session, Wallet bob, List<String> details) {
        Serial serial = bob.identity().serial();
        // kex-service hears of the revocation through Kafka, which may be a moment after the CA has.
        for (int lookup = 0;
                lookup < LOOKUPS
                        && refusal(() -> session.directory().find(serial)).isEmpty();
                lookup++) {
            LockSupport.parkNanos(LOOKUP_PAUSE.toNanos());
        }
        Optional<RefusedException> refusal = refusal(() -> session.send(serial, CONTEXT));
        check(refusal.isPresent(), "a key was sent to Bob after his revocation");
        RefusedException reason = refusal.orElseThrow();
        check(reason.is(ProblemCode.CERTIFICATE_REVOKED), "it was refused for another reason: " + reason.getMessage());
        details.add(reason.code() + ": " + reason.getMessage());
        return reason;
    }

    private static Optional<RefusedException> refusal(Runnable attempt) {
        try {
            attempt.run();
            return Optional.empty();
        } catch (RefusedException e) {
            return Optional.of(e);
        }
    }
}
