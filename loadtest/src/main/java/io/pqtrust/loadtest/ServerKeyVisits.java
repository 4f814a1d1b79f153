package io.pqtrust.loadtest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.CreateCustodyRequest;
import io.pqtrust.api.ca.v1.Custody;
import io.pqtrust.client.HostedKeys;
import io.pqtrust.client.HostedSession;
import io.pqtrust.client.Wallet;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Where the services themselves run the KEM: the CA makes keys in custody, and kex-service uses hosted ones. */
final class ServerKeyVisits {

    private ServerKeyVisits() {}

    static List<Visit> custody(Population population, Algorithm algorithm, int count) {
        var create = new Step("custody", algorithm);
        return Population.several(count, _ -> {
            Name subject = population.newSubject();
            String password = PrivateFiles.randomHex(16);
            CreateCustodyRequest request = CreateCustodyRequest.newBuilder()
                    .setSubject(subject.toString())
                    .setPassword(password)
                    .setIssuer(population.settings().issuer())
                    .setSignatureAlgorithm(population.settings().signature().name())
                    .setKemAlgorithm(algorithm.name())
                    .build();
            return stopwatch -> {
                Custody made = stopwatch.time(
                        create, () -> population.client().custody().create(request), answer -> {
                            var identity = leaf(answer.getIdentity());
                            var kem = leaf(answer.getKem());
                            WrongAnswerException.unless(
                                    identity.subject().matches(subject), "the subject that was asked for");
                            WrongAnswerException.unless(
                                    kem.isBoundTo(identity)
                                            && kem.publicKey().algorithm().equals(algorithm),
                                    "a KEM certificate for that identity");
                        });
                stopwatch.checkAfterwards(create, () -> {
                    requireCertified(made.getIdentityKey(), password, made.getIdentity());
                    requireCertified(made.getKemKey(), password, made.getKem());
                });
            };
        });
    }

    static List<Visit> hosted(Population population, Algorithm algorithm, int count) {
        List<Wallet> wallets = Population.several(
                population.settings().users(),
                _ -> population.enroll(population.settings().signature(), algorithm));
        List<HostedUser> users = wallets.stream()
                .map(wallet -> new HostedUser(population.client().hostedKeys(), wallet))
                .toList();
        return UserVisits.inPairs(users, count, (sender, recipient) -> stopwatch -> {
            HostedSession.Key sent = stopwatch.time(
                    new Step("encapsulate", algorithm),
                    () -> sender.session().encapsulate(recipient.serial.toString(), ""),
                    key -> requirePeer(key, recipient));
            stopwatch.time(
                    new Step("decapsulate", algorithm),
                    () -> recipient.session().decapsulate(sent.id()),
                    key -> {
                        WrongAnswerException.unless(key.key().equals(sent.key()), "the key that was sent");
                        requirePeer(key, sender);
                    });
        });
    }

    private static void requirePeer(HostedSession.Key key, HostedUser peer) {
        WrongAnswerException.unless(
                key.peers().size() == 1 && key.peers().getFirst().getSerial().equals(peer.serial.toString()),
                "the other party");
    }

    private static void requireCertified(String encryptedKey, String password, Certificate certificate) {
        var key = PkiFile.of(encryptedKey.getBytes(UTF_8), () -> Optional.of(password.toCharArray()))
                .privateKey();
        WrongAnswerException.unless(
                key.publicKey().equals(leaf(certificate).publicKey()), "the certificate's private key");
    }

    private static io.pqtrust.pki.x509.Certificate leaf(Certificate answer) {
        return PkiFile.of(answer.getPem().getBytes(UTF_8)).certificates().getFirst();
    }

    /** Logs in by password beforehand, and again shortly before each token ends. */
    private static final class HostedUser {
        private final HostedKeys keys;
        private final Serial serial;
        private final char[] password = PrivateFiles.randomHex(16).toCharArray();
        private HostedSession session;

        HostedUser(HostedKeys keys, Wallet wallet) {
            this.keys = keys;
            this.serial = wallet.identity().serial();
            keys.deposit(wallet.name(), password);
            this.session = keys.login(serial, password);
        }

        synchronized HostedSession session() {
            if (Instant.now().plusSeconds(30).isAfter(session.token().expiresAt())) {
                session = keys.login(serial, password);
            }
            return session;
        }
    }
}
