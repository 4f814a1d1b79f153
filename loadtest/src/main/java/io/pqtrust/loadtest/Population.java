package io.pqtrust.loadtest;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Session;
import io.pqtrust.client.Wallet;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.pki.x509.Name;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The users, requests and issuers of a run. Every subject is in the organisational unit {@value #UNIT}. */
final class Population {
    static final String UNIT = "Load test";
    private static final int AT_ONCE = 8;

    /**
     * Under what the run certifies.
     *
     * @param profile of the certificates that are issued from requests
     * @param issuerPerAlgorithm whether those are signed with their own algorithm, by an issuer made for that
     * @param users how many share each algorithm's logins or exchanges
     * @param signature that of users whose KEM varies, as {@code kem} is that of users whose signature does
     */
    record Settings(
            String organisation,
            String profile,
            String issuer,
            boolean issuerPerAlgorithm,
            int users,
            Algorithm signature,
            Algorithm kem) {}

    /** An issuer's name and key. */
    record Signer(String name, PublicKey key) {}

    private final PqTrust client;
    private final Settings settings;
    private final String run = PrivateFiles.randomHex(4);
    private final AtomicInteger numbers = new AtomicInteger();
    private final Map<List<Algorithm>, List<Session>> users = new HashMap<>();

    Population(PqTrust client, Settings settings) {
        this.client = client;
        this.settings = settings;
    }

    PqTrust client() {
        return client;
    }

    Settings settings() {
        return settings;
    }

    Name newSubject() {
        return Name.parse("O=" + settings.organisation().replaceAll("[,+\"\\\\<>;=#]", "\\\\$0") + ",OU=" + UNIT
                + ",CN=" + newName());
    }

    Signer issuerFor(Algorithm algorithm) {
        String name = settings.issuer();
        if (settings.issuerPerAlgorithm()) {
            name = "load-" + algorithm.name().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "-");
            try {
                client.issuers().get(name);
            } catch (RefusedException e) {
                if (!e.is(ProblemCode.UNKNOWN_ISSUER)) {
                    throw e;
                }
                client.issuers()
                        .create(CreateIssuerRequest.newBuilder()
                                .setName(name)
                                .setAlgorithm(algorithm.name())
                                .setPolicy(
                                        client.issuers().get(settings.issuer()).getPolicy())
                                .build());
            }
        }
        return new Signer(name, client.issuers().certificate(name).publicKey());
    }

    /** The same users each time, so that scenarios share them. */
    List<Session> users(Algorithm signature, Algorithm kem) {
        return users.computeIfAbsent(
                List.of(signature, kem),
                _ -> several(
                        settings.users(),
                        _ -> client.session(enroll(signature, kem).name())));
    }

    Wallet enroll(Algorithm signature, Algorithm kem) {
        return client.enroll(
                        newName(),
                        EnrollmentOptions.of(newSubject())
                                .withSignature(signature)
                                .withKem(kem)
                                .withIssuer(settings.issuer()))
                .wallet();
    }

    /** Makes them a few at a time, and gives up at the first failure. */
    static <T> List<T> several(int count, IntFunction<T> maker) {
        try (ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE)) {
            try {
                return IntStream.range(0, count)
                        .mapToObj(index -> CompletableFuture.supplyAsync(() -> maker.apply(index), threads))
                        .toList()
                        .stream()
                        .map(CompletableFuture::join)
                        .toList();
            } catch (CompletionException e) {
                threads.shutdownNow();
                throw e.getCause() instanceof RuntimeException cause ? cause : e;
            }
        }
    }

    private String newName() {
        return "load-" + run + "-" + numbers.incrementAndGet();
    }
}
