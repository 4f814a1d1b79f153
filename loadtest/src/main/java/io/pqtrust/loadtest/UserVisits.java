package io.pqtrust.loadtest;

import io.pqtrust.api.kex.v1.Introspection;
import io.pqtrust.client.Directory;
import io.pqtrust.client.LoginToken;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.x509.Serial;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** What users do who hold their own keys. */
final class UserVisits {
    private static final String AUDIENCE = "load-test";

    private UserVisits() {}

    /** A user logs in to an application, which then asks whose token it has been shown. */
    static List<Visit> login(Population population, Algorithm algorithm, int count) {
        List<Session> users = population.users(algorithm, population.settings().kem());
        Directory directory = population.client().directory();
        return IntStream.range(0, count)
                .mapToObj(index -> users.get(index % users.size()))
                .<Visit>map(user -> stopwatch -> {
                    LoginToken token = stopwatch.time(
                            new Step("login", algorithm),
                            () -> user.login(AUDIENCE),
                            answer -> WrongAnswerException.unless(
                                    answer.expiresAt().isAfter(Instant.now()), "a token that has not expired"));
                    stopwatch.time(
                            new Step("introspect", algorithm),
                            () -> directory.introspect(token.value(), AUDIENCE),
                            answer -> WrongAnswerException.unless(
                                    answer.map(Introspection::getSerial)
                                            .equals(Optional.of(serial(user).toString())),
                                    "the user who logged in"));
                })
                .toList();
    }

    static List<Visit> exchange(Population population, Algorithm algorithm, int count) {
        return inPairs(
                population.users(population.settings().signature(), algorithm),
                count,
                (sender, recipient) -> stopwatch -> {
                    SharedKey sent = stopwatch.time(
                            new Step("send", algorithm),
                            () -> sender.send(serial(recipient)),
                            key -> WrongAnswerException.unless(
                                    key.peer().serial().equals(serial(recipient)), "a key for the recipient"));
                    stopwatch.time(new Step("receive", algorithm), () -> receive(recipient, sent.id()), key -> {
                        WrongAnswerException.unless(key.key().equals(sent.key()), "the key that was sent");
                        WrongAnswerException.unless(key.peer().serial().equals(serial(sender)), "the sender");
                    });
                });
    }

    /** Goes through every ordered pair of different users. */
    static <U> List<Visit> inPairs(List<U> users, int count, BiFunction<U, U, Visit> visit) {
        int size = users.size();
        return IntStream.range(0, count)
                .mapToObj(index ->
                        visit.apply(users.get(index % size), users.get((index + 1 + index / size % (size - 1)) % size)))
                .toList();
    }

    private static SharedKey receive(Session recipient, EnvelopeId id) {
        SharedKey key = recipient.receive(id);
        recipient.acknowledge(key);
        return key;
    }

    private static Serial serial(Session user) {
        return user.wallet().identity().serial();
    }
}
