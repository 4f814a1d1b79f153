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
record DemoScenario(PqTrust client, DemoReporter narrator) {
    private static final String CONTEXT = "customer file 1047";
    private static final Duration LOOKUP_PAUSE = Duration.ofMillis(100);
    private static final int LOOKUPS = 300;

    void tell() {
        narrator.step("The ledger answers", this::ledger);
        Wallet alice = narrator.step("Alice enrols", told -> enroll("alice", "CN=Alice,O=Bank A", told));
        Wallet bob = narrator.step("Bob enrols", told -> enroll("bob", "CN=Bob,O=Bank B", told));
        narrator.step("The contracts verify their anchored certificates", told -> anchored(List.of(alice, bob), told));
        Session session = narrator.step("Alice unlocks her wallet and logs in", told -> login(alice, told));
        narrator.step("Alice verifies Bob's chain herself", told -> verify(session, bob, told));
        SharedKey sent = narrator.step("Alice sends Bob an envelope", told -> send(session, bob, told));
        narrator.step("Bob derives the same key", told -> receive(bob, alice, sent, told));
        narrator.step(
                "Bob's one-time prekey is gone, and the envelope is shut for good", told -> shut(bob, sent, told));
        narrator.step("Alice checks Bob's confirmation", told -> confirmed(session, bob, sent, told));
        narrator.step("The CA revokes Bob", told -> revoke(bob, told));
        narrator.step("A second exchange is refused", told -> refused(session, bob, told));
    }

    private LedgerSummary ledger(List<String> told) {
        LedgerSummary ledger = client.ledger().status();
        told.add("records are anchored in " + Text.of(ledger.getKind()) + ", as " + ledger.getOrganisation());
        return ledger;
    }

    private Wallet enroll(String name, String subject, List<String> told) {
        Enrolled enrolled = client.enroll(name, EnrollmentOptions.of(subject));
        told.add(enrolled.identity().getSubject() + ", with keys made and kept on the client");
        for (Certificate certificate : List.of(enrolled.identity(), enrolled.kem())) {
            check(certificate.getAnchor().hasTxId(), "certificate " + certificate.getSerial() + " has no transaction");
            told.add(certificate.getAlgorithm() + " certificate " + certificate.getSerial());
            told.add("  anchored in " + Text.of(certificate.getAnchor()));
        }
        told.add(client.session(name).topUpPrekeys().getAvailableCount()
                + " signed one-time prekeys are on the ledger too");
        return enrolled.wallet();
    }

    private List<Serial> anchored(List<Wallet> wallets, List<String> told) {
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
        told.add("all " + credentials.size() + " match the wallets' copies, and are valid up to the root");
        return credentials.stream().map(CertificateChain::serial).toList();
    }

    private Session login(Wallet user, List<String> told) {
        Session session = client.session(user.name());
        LoginToken token = session.login();
        told.add("she signed a challenge with her %s key, and has a token until %s"
                .formatted(user.identity().certificate().publicKey().algorithm(), Text.of(token.expiresAt())));
        return session;
    }

    private VerifiedUser verify(Session session, Wallet bob, List<String> told) {
        VerifiedUser found = session.directory().find(bob.identity().serial());
        check(found.kem().equals(Optional.of(bob.kem().certificate())), "the directory gave another KEM certificate");
        told.add(bob.identity().chain().stream()
                .map(link -> link.subject() + " (" + link.publicKey().algorithm() + ")")
                .collect(Collectors.joining(" < ")));
        told.add("his KEM certificate is bound to that identity, and fresh CA-signed status shows neither revoked");
        return found;
    }

    private SharedKey send(Session session, Wallet bob, List<String> told) {
        SharedKey sent = session.send(bob.identity().serial(), CONTEXT);
        SealedEnvelope stored = SealedEnvelope.of(client.ledger().envelope(sent.id()));
        check(stored.id().equals(sent.id()), "the ledger holds another envelope under " + sent.id());
        told.add("envelope " + sent.id() + ", " + stored.signed().getSerializedSize() + " bytes");
        told.add("  anchored in " + Text.of(sent.anchor()));
        check(stored.isForwardSecret(), "the envelope spent no prekey");
        told.add(
                "it is encapsulated to Bob's certified key and to one of his prekeys, which the contract has now spent");
        told.add("her key's fingerprint is " + sent.fingerprint());
        return sent;
    }

    private SharedKey receive(Wallet bob, Wallet alice, SharedKey sent, List<String> told) {
        Session session = client.session(bob.name());
        check(
                StreamSupport.stream(session.inbox().spliterator(), false)
                        .anyMatch(item -> item.getId().equals(sent.id().toString())),
                "the envelope is not in Bob's inbox");
        SharedKey received = session.receive(sent.id());
        check(received.peer().serial().equals(alice.identity().serial()), "the envelope's sender is not Alice");
        check(received.key().equals(sent.key()), "Bob's key differs from Alice's");
        told.add("it is signed by " + received.peer().subject() + ", for \"" + received.context() + "\"");
        told.add("his key's fingerprint is " + received.fingerprint());
        return received;
    }

    private RefusedException shut(Wallet bob, SharedKey sent, List<String> told) {
        Session session = client.session(bob.name());
        session.acknowledge(session.receive(sent.id()));
        told.add("with the key in hand, he deleted the prekey's private half");
        Optional<RefusedException> refusal =
                refusal(() -> session.receive(sent.id())).filter(reason -> reason.is(ProblemCode.PREKEY_DELETED));
        check(refusal.isPresent(), "the envelope still opens");
        told.add("his long-term keys and the ledger no longer open it: "
                + refusal.orElseThrow().code());
        return refusal.orElseThrow();
    }

    private VerifiedUser confirmed(Session session, Wallet bob, SharedKey sent, List<String> told) {
        List<VerifiedUser> holders = session.confirmedBy(sent.id(), sent.key());
        for (int lookup = 0; lookup < LOOKUPS && holders.isEmpty(); lookup++) {
            LockSupport.parkNanos(LOOKUP_PAUSE.toNanos());
            holders = session.confirmedBy(sent.id(), sent.key());
        }
        check(
                holders.size() == 1
                        && holders.getFirst().serial().equals(bob.identity().serial()),
                "Bob's confirmation is missing");
        told.add(holders.getFirst().subject() + " signed a MAC that only a holder of the key could make");
        return holders.getFirst();
    }

    private Certificate revoke(Wallet bob, List<String> told) {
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
        told.add("certificate " + serial + " is revoked");
        told.add("  anchored in " + Text.of(revoked.getRevocation().getAnchor()));
        told.add("the contracts now refuse it, and his KEM certificate with it");
        return revoked;
    }

    private RefusedException refused(Session session, Wallet bob, List<String> told) {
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
        told.add(reason.code() + ": " + reason.getMessage());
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
