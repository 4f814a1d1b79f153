package io.pqtrust.client;

/**
 * A client of the three services. One is enough for an application, and is safe to share between threads.
 *
 * <pre>{@code
 * try (PqTrust pqtrust = PqTrust.fromEnvironment()) {
 *     pqtrust.enroll("alice", EnrollmentOptions.of("CN=Alice,O=Bank A"));
 *     Wallet bob = pqtrust.enroll("bob", EnrollmentOptions.of("CN=Bob,O=Bank B")).wallet();
 *     SharedKey sent = pqtrust.session("alice").send(bob.identity().serial());
 *     SharedKey received = pqtrust.session("bob").receive(sent.id());
 *     pqtrust.session("bob").acknowledge(received); // once the key is stored
 * }
 * }</pre>
 *
 * <p>Every failure is a {@link PqTrustException}.
 */
public final class PqTrust implements AutoCloseable {
    private final Settings settings;
    private final Wallets wallets;
    private final Transport transport;

    PqTrust(Settings settings, Wallets wallets, Transport transport) {
        this.settings = settings;
        this.wallets = wallets;
        this.transport = transport;
    }

    /** A REST client set up by this process's {@code PQTRUST_*} variables. */
    public static PqTrust fromEnvironment() {
        return builder().environment(System.getenv()).build();
    }

    public static PqTrustBuilder builder() {
        return new PqTrustBuilder();
    }

    public Certificates certificates() {
        return new Certificates(connection(Service.CA), new Anchoring(settings.anchorTimeout()));
    }

    public Issuers issuers() {
        return new Issuers(connection(Service.CA));
    }

    public Governance governance() {
        return new Governance(
                connection(Service.LEDGER), connection(Service.CA), new Anchoring(settings.anchorTimeout()));
    }

    public Ledger ledger() {
        return new Ledger(connection(Service.LEDGER));
    }

    public Tokens tokens(Service service) {
        return new Tokens(connection(service));
    }

    /** Looks users up, and checks their tokens, with the operator's token. */
    public Directory directory() {
        return new Directory(connection(Service.KEX)::callAsOperator, () -> PinnedTrust.read(settings));
    }

    public Wallets wallets() {
        return wallets;
    }

    /**
     * Makes a user's keys here, stores them in a new wallet, and has them certified with the operator's token. Returns
     * once both certificates are anchored and kex-service, if it has an address, knows them.
     *
     * <p>After a failure, the same call takes up where this one stopped. A finished wallet is never replaced.
     */
    public Enrolled enroll(String wallet, EnrollmentOptions options) {
        return new Enroller(connection(Service.CA), connection(Service.KEX), wallets, settings).enroll(wallet, options);
    }

    /** Unlocks a wallet to act as its user. Nothing is sent yet. */
    public Session session(String wallet) {
        return new Session(wallets.unlock(wallet), connection(Service.KEX), settings);
    }

    private Connection connection(Service service) {
        return new Connection(service, settings, transport);
    }

    @Override
    public void close() {
        transport.close();
    }
}
