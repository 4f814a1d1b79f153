package io.pqtrust.kex.hosted;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.kex.directory.Directory;
import io.pqtrust.kex.directory.UserResolver;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.sealing.PasswordSealer;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.x509.NameQuery;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.stereotype.Component;

/**
 * Opens a deposit by its user's name and password. Names are easy to guess, so until the password is proved, every
 * refusal has the same words, costs one password hash, and takes the same time.
 */
@Component
final class HostedNames {
    private static final int MAX_DEPOSITS = 20;

    /** Hides the queries and signature checks that only a name which exists needs. */
    private static final Duration REFUSAL_TIME = Duration.ofMillis(500);

    private final Directory directory;
    private final UserResolver users;
    private final DepositStore deposits;
    private final PasswordSealer passwords;

    HostedNames(Directory directory, UserResolver users, DepositStore deposits, PasswordSealer passwords) {
        this.directory = directory;
        this.users = users;
        this.deposits = deposits;
        this.passwords = passwords;
    }

    /** A wrong password counts against the deposit, however its user was named. */
    DepositStore.Opened open(NameQuery name, String password, CallContext call) {
        long began = System.nanoTime();
        call.charge(Duration.ZERO);
        return onlyUser(name, call)
                .map(user -> open(user.leaf().ref(), password, call))
                .orElseGet(() -> imitate(password, call))
                .orElseThrow(() -> refusal(REFUSAL_TIME.minusNanos(System.nanoTime() - began), call));
    }

    private Optional<DepositStore.Opened> open(CertificateRef identity, String password, CallContext call) {
        try {
            return Optional.of(deposits.open(identity, password, call));
        } catch (ProblemException e) {
            if (e.is(ProblemCode.CHALLENGE_FAILED)) {
                return Optional.empty();
            }
            if (e.is(ProblemCode.TOO_MANY_GUESSES) || e.is(ProblemCode.UNKNOWN_KEY)) {
                return imitate(password, call);
            }
            throw e;
        }
    }

    private Optional<DepositStore.Opened> imitate(String password, CallContext call) {
        passwords.imitateGuess(password, call);
        return Optional.empty();
    }

    /** The one hosted user whose whole subject this is, or else the one with this common name and these attributes. */
    private Optional<Chain> onlyUser(NameQuery name, CallContext call) {
        List<CertificateRef> deposited = deposits.named(name, MAX_DEPOSITS + 1);
        if (deposited.size() > MAX_DEPOSITS) {
            return Optional.empty();
        }
        Map<Person, Chain> hosted = new LinkedHashMap<>();
        deposited.forEach(ref -> servedBy(ref, call).ifPresent(user -> hosted.putIfAbsent(Person.of(user), user)));
        List<Chain> meant = hosted.values().stream()
                .filter(user -> user.certificate().subject().matches(name.attributes()))
                .toList();
        if (meant.isEmpty() && name.attributes().commonName().isPresent()) {
            meant = List.copyOf(hosted.values());
        }
        return meant.size() == 1 ? Optional.of(meant.getFirst()) : Optional.empty();
    }

    /** The newest certificate for a deposit's key that has not ended. */
    private Optional<Chain> servedBy(CertificateRef deposited, CallContext call) {
        return users.withKeyOf(deposited, call).stream()
                .filter(identity -> Problems.refusal(() -> directory.chain(identity.ref(), call))
                        .isEmpty())
                .map(identity -> directory.chain(identity.ref(), call))
                .filter(identity -> !users.hasEnded(identity, call))
                .findFirst();
    }

    private static ProblemException refusal(Duration delay, CallContext call) {
        try {
            call.idle(() -> {
                Thread.sleep(delay);
                return delay;
            });
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return new ProblemException(
                ProblemCode.CHALLENGE_FAILED,
                "the name or the password is wrong, or too many wrong passwords have locked this login for up to 15"
                        + " minutes. If another user has the same name, give the whole subject or log in by serial");
    }
}
