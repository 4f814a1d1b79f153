package io.pqtrust.client;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.ca.v1.Certificate;
import io.pqtrust.api.ca.v1.ListRecoveriesRequest;
import io.pqtrust.api.ca.v1.ListRecoveriesResponse;
import io.pqtrust.api.ca.v1.RecoveryServiceGrpc;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.client.access.MasterKeys;
import io.pqtrust.client.access.Tokens;
import io.pqtrust.client.audit.AuditLog;
import io.pqtrust.client.audit.Auditor;
import io.pqtrust.client.ca.Certificates;
import io.pqtrust.client.ca.Codes;
import io.pqtrust.client.ca.Holder;
import io.pqtrust.client.ca.Issuers;
import io.pqtrust.client.ca.KeyCustody;
import io.pqtrust.client.ca.Profiles;
import io.pqtrust.client.ca.Receipts;
import io.pqtrust.client.confidential.Attestations;
import io.pqtrust.client.confidential.LeaversVault;
import io.pqtrust.client.internal.AnchorWaiter;
import io.pqtrust.client.internal.BackgroundTasks;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.internal.confidential.ContractConnection;
import io.pqtrust.client.internal.enrollment.AutomaticRenewal;
import io.pqtrust.client.internal.enrollment.Enroller;
import io.pqtrust.client.internal.enrollment.RenewalTimer;
import io.pqtrust.client.internal.enrollment.Renewer;
import io.pqtrust.client.internal.enrollment.SharedEnrollment;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.client.internal.transport.Transport;
import io.pqtrust.client.internal.trust.PinnedTrust;
import io.pqtrust.client.ledger.Governance;
import io.pqtrust.client.ledger.Ledger;
import io.pqtrust.client.wallet.CertificateChain;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.client.wallet.Wallets;
import io.pqtrust.crypto.Signer;
import io.pqtrust.pki.x509.Serial;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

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
    private final RenewalTimer renewals = new RenewalTimer();
    private final BackgroundTasks background = new BackgroundTasks();
    private final SendQueue sends = new SendQueue();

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
        return new Certificates(connection(Service.CA), settings);
    }

    public Issuers issuers() {
        return new Issuers(connection(Service.CA));
    }

    public Profiles profiles() {
        return new Profiles(connection(Service.CA));
    }

    public Codes codes() {
        return new Codes(connection(Service.CA));
    }

    public KeyCustody custody() {
        return new KeyCustody(enroller());
    }

    /** Acts for whoever holds this key, such as a wallet's identity key. */
    public Holder holder(Signer key) {
        Arguments.required(key, "key");
        return new Holder(connection(Service.CA), key);
    }

    /** Invites, lists and removes the devices of the session's user. */
    public Devices devices(Session user) {
        Arguments.required(user, "user");
        return new Devices(connection(Service.CA), contracts(), settings, user);
    }

    public Governance governance() {
        return new Governance(
                connection(Service.LEDGER),
                connection(Service.CA),
                new AnchorWaiter(settings.timeouts()),
                settings.trust().newerLists());
    }

    public Ledger ledger() {
        return new Ledger(connection(Service.LEDGER));
    }

    public Attestations attestations() {
        return new Attestations(contracts());
    }

    /** The user's records in the vault, and those that others let the user read. */
    public Vault vault(Session user) {
        Arguments.required(user, "user");
        return new Vault(contracts(), user);
    }

    /** For an admin: the vault records of the user who held this certificate, and has left. */
    public LeaversVault leaversVault(Serial leaver) {
        Arguments.required(leaver, "leaver");
        return new LeaversVault(connection(Service.CA), connection(Service.LEDGER), settings, leaver, "");
    }

    public Proofs proofs() {
        return new Proofs(contracts());
    }

    public AuditLog auditLog(Service service) {
        Arguments.required(service, "service");
        return new AuditLog(connection(service));
    }

    public MasterKeys masterKeys(Service service) {
        Arguments.required(service, "service");
        return new MasterKeys(connection(service));
    }

    /** Whether the CA is still recovering after a restore from backup, and what each restore recovered and lost. */
    public ListRecoveriesResponse recoveries() {
        return connection(Service.CA)
                .callAsOperator(
                        RecoveryServiceGrpc.getListRecoveriesMethod(), ListRecoveriesRequest.getDefaultInstance());
    }

    public Receipts receipts() {
        return new Receipts(connection(Service.CA), ledger(), settings);
    }

    public Auditor auditor() {
        return new Auditor(connection(Service.CA), ledger(), settings, "", Instant.EPOCH);
    }

    public Tokens tokens(Service service) {
        Arguments.required(service, "service");
        return new Tokens(connection(service));
    }

    /** For users who leave their keys with kex-service, and so trust it with everything. */
    public HostedKeys hostedKeys() {
        return new HostedKeys(connection(Service.KEX), wallets, settings);
    }

    /** Looks users up, and checks their tokens, with the operator's token. */
    public Directory directory() {
        return new Directory(connection(Service.KEX)::callAsOperator, () -> PinnedTrust.read(settings));
    }

    public Wallets wallets() {
        return wallets;
    }

    /**
     * Makes a user's keys here, stores them in a new wallet, and has them certified with a code or the operator's token. Returns
     * once both certificates are anchored and the first prekeys are published, so that keys can be sent to the user.
     *
     * <p>After a failure, the same call takes up where this one stopped. A finished wallet is never replaced, but a
     * code that continues its user adds the new keys to it.
     */
    public Enrolled enroll(String wallet, EnrollmentOptions options) {
        Arguments.required(wallet, "wallet");
        Arguments.required(options, "options");
        return enroller().enroll(wallet, options);
    }

    /**
     * Returns the wallet of this name, after enrolling it if there is none or its enrolment is unfinished. Replicas that
     * share a store can all call this as they start: one enrols, and the others wait for it.
     */
    public Wallet enrollIfAbsent(String wallet, EnrollmentOptions options) {
        Arguments.required(wallet, "wallet");
        Arguments.required(options, "options");
        return new SharedEnrollment(enroller()).enrollIfAbsent(wallet, options);
    }

    /**
     * A dry run of {@link #enroll} with the operator's token: it refuses what that would, asks for no password and stores
     * nothing. Returns the warnings that the certificate would have.
     */
    public List<String> checkEnrollment(String wallet, EnrollmentOptions options) {
        Arguments.required(wallet, "wallet");
        Arguments.required(options, "options");
        return enroller().check(wallet, options);
    }

    /** Gets new certificates for a wallet's keys, on the identity key's signature. The old ones stay valid. */
    public Enrolled renew(String wallet) {
        Arguments.required(wallet, "wallet");
        return new Renewer(enroller()).renew(wallet, Optional.empty());
    }

    /**
     * Replaces a wallet's keys and gets certificates for the new ones. The wallet keeps the old keys, to open what was
     * sent to them.
     */
    public Enrolled rekey(String wallet, RekeyOptions options) {
        Arguments.required(wallet, "wallet");
        Arguments.required(options, "options");
        return new Renewer(enroller()).renew(wallet, Optional.of(options));
    }

    /** Revokes one of a wallet's certificates, on its identity key's signature. */
    public Certificate revokeOwn(String wallet, Serial serial, RevocationReason reason) {
        Arguments.required(wallet, "wallet");
        Arguments.required(serial, "serial");
        Arguments.required(reason, "reason");
        UnlockedWallet user = wallets.unlock(wallet);
        CertificateChain revoked = user.wallet().withSerial(serial);
        return holder(user.keyOf(user.wallet().identityOf(revoked))).revoke(revoked.certificate(), reason);
    }

    /** Unlocks a wallet to act as its user. Nothing is sent yet. */
    public Session session(String wallet) {
        Arguments.required(wallet, "wallet");
        Settings brief = settings.waitingAtMost(AutomaticRenewal.CALL_TIMEOUT, AutomaticRenewal.ANCHOR_TIMEOUT);
        var enroller = new Enroller(
                new Connection(Service.CA, brief, transport),
                new Connection(Service.KEX, brief, transport),
                wallets,
                brief);
        var session = new Session(
                wallets.unlock(wallet),
                connection(Service.KEX),
                settings,
                new AutomaticRenewal(enroller),
                background,
                sends);
        renewals.add(session.renewalCheck);
        return session;
    }

    private ContractConnection contracts() {
        return new ContractConnection(connection(Service.LEDGER), settings, "");
    }

    private Enroller enroller() {
        return new Enroller(connection(Service.CA), connection(Service.KEX), wallets, settings);
    }

    private Connection connection(Service service) {
        return new Connection(service, settings, transport);
    }

    /**
     * Waits for the sends in the background and their callbacks, for up to {@code anchorTimeout} in all, and fails those that
     * are left. Then lets a top-up of prekeys that is under way end.
     */
    @Override
    public void close() {
        sends.close(settings.timeouts().anchor());
        renewals.close();
        background.finish(settings.timeouts().call());
        transport.close();
    }
}
