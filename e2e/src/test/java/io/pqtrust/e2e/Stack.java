package io.pqtrust.e2e;

import static io.pqtrust.client.Service.CA;
import static io.pqtrust.client.Service.KEX;
import static io.pqtrust.e2e.Timeouts.await;
import static java.util.Objects.requireNonNull;

import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.PqTrustBuilder;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.Service;
import io.pqtrust.client.Session;
import io.pqtrust.client.WalletPasswords;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.devstack.DevStack;
import io.pqtrust.devstack.FreePorts;
import io.pqtrust.devstack.postgres.Database;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A running stack and the ways to reach it. Its state and logs stay in {@code e2e/target/stack-LEDGER} after a run. */
final class Stack implements AutoCloseable {
    static final Path CHECKOUT = Path.of(System.getProperty("pqtrust.checkout"));

    private final Map<Protocol, PqTrust> clients = new ConcurrentHashMap<>();
    private final AtomicInteger names = new AtomicInteger();
    private final List<String> userTokens = new CopyOnWriteArrayList<>();
    private DevStack.Options options;
    private DevStack running;

    private Stack(DevStack.Options options) {
        this.options = options;
        start();
    }

    /** An empty stack, on the ledger that the system property {@code pqtrust.ledger} names. */
    static Stack fresh() {
        String ledger = System.getProperty("pqtrust.ledger", "local");
        return fresh(ledger, DevStack.Ledger.valueOf(ledger.toUpperCase(Locale.ROOT)));
    }

    static Stack fresh(String name, DevStack.Ledger ledger) {
        Path dir = CHECKOUT.resolve("e2e/target/stack-" + name);
        delete(dir);
        return new Stack(new DevStack.Options(dir, FreePorts.find(), ledger));
    }

    static Stack withSecondMember(String name) {
        Path dir = CHECKOUT.resolve("e2e/target/stack-" + name);
        delete(dir);
        return new Stack(new DevStack.Options(dir, FreePorts.find(), DevStack.Ledger.FABRIC, List.of(), true, false));
    }

    void restart(UnaryOperator<DevStack.Options> change) {
        close();
        options = change.apply(options);
        start();
    }

    /** Starts again after {@link #close}, with the same state and ports. Earlier clients and sessions stay closed. */
    void start() {
        running = DevStack.start(options, IO::println);
    }

    DevStack running() {
        return running;
    }

    Path dir() {
        return options.dir();
    }

    /** Looks among this JVM's descendants, so that a stale pid file cannot name a stranger. */
    ProcessHandle child(String name) {
        try {
            long pid = Long.parseLong(
                    Files.readString(dir().resolve("run/" + name + ".pid")).strip());
            return ProcessHandle.current()
                    .descendants()
                    .filter(process -> process.pid() == pid)
                    .findFirst()
                    .orElseThrow();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean isOnFabric() {
        return options.ledger() == DevStack.Ledger.FABRIC;
    }

    /** Where every test's wallets are, so that the search for secrets knows every user's keys. */
    Path home() {
        return dir().resolve("home");
    }

    String setting(String variable) {
        return requireNonNull(running.environment().get(variable), variable);
    }

    String adminToken() {
        return setting("PQTRUST_TOKEN");
    }

    Database database(Service service) {
        return running.database(service.toString());
    }

    /** An operator's client over REST, which the stack closes. */
    PqTrust client() {
        return client(Protocol.REST);
    }

    PqTrust client(Protocol protocol) {
        return clients.computeIfAbsent(
                protocol, _ -> clientSettings().protocol(protocol).build());
    }

    PqTrustBuilder clientSettings() {
        return PqTrust.builder()
                .walletPasswords(WalletPasswords.none())
                .environment(running.environment())
                .home(home())
                .callTimeout(Timeouts.LIMIT)
                .anchorTimeout(Timeouts.LIMIT);
    }

    Rest anonymous(Service service) {
        return new Rest(setting(service.variable(Protocol.REST)), Map.of());
    }

    Rest admin(Service service) {
        return anonymous(service).withToken(adminToken());
    }

    /** Calls kex-service with a new token of this user's. */
    Rest loggedIn(UnlockedWallet user) {
        return anonymous(KEX).withToken(login(session(user)));
    }

    /** A new token, which the search for secrets will know. */
    String login(Session user) {
        String token = user.login().value();
        userTokens.add(token);
        return token;
    }

    List<String> userTokens() {
        return List.copyOf(userTokens);
    }

    Cli cli() {
        return new Cli(running.environment()).with("PQTRUST_HOME", home().toString());
    }

    /** A name that no other test uses. */
    String name(String stem) {
        return stem + "-" + names.incrementAndGet();
    }

    CertificateRequest request(String stem) {
        return CertificateRequest.create(Name.parse("CN=" + name(stem)), PrivateKey.generate(Catalogue.ML_DSA_65));
    }

    UnlockedWallet enroll(String stem) {
        return enroll(stem, SecurityLevel.DEFAULT, client());
    }

    UnlockedWallet enroll(String stem, SecurityLevel level, PqTrust client) {
        String name = name(stem);
        client.enroll(
                name,
                EnrollmentOptions.of("CN=" + name + ",O=Bank A")
                        .withSignature(level.signature())
                        .withKem(level.kem()));
        return client.wallets().unlock(name);
    }

    Session session(UnlockedWallet user) {
        return client().session(user.wallet().name());
    }

    static Serial serial(UnlockedWallet user) {
        return user.wallet().identity().serial();
    }

    /** Revokes an identity for key compromise, and returns once the ledger and every service know. */
    void revoke(UnlockedWallet user) {
        client().certificates().revoke(serial(user), RevocationReason.REVOCATION_REASON_KEY_COMPROMISE);
        client().certificates().awaitRevocationAnchored(serial(user));
        awaitSettled();
    }

    /** Waits until every record so far has arrived everywhere. Other tests may add more meanwhile. */
    void awaitSettled() {
        for (Service service : List.of(CA, KEX)) {
            var waiting = Set.copyOf(outbox(service));
            await(service + " to anchor its outbox").until(() -> Collections.disjoint(waiting, outbox(service)));
        }
        new Kafka(this).awaitConsumed();
    }

    private List<?> outbox(Service service) {
        return Tables.rows(database(service), "SELECT id FROM kit.outbox");
    }

    @Override
    public void close() {
        clients.values().forEach(PqTrust::close);
        clients.clear();
        running.close();
    }

    private static void delete(Path dir) {
        if (!Files.exists(dir)) {
            return;
        }
        try (Stream<Path> files = Files.walk(dir)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
