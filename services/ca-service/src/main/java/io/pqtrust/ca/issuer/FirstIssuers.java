package io.pqtrust.ca.issuer;

import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.kit.StartupException;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.Name;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalInt;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Gives an empty database a root named {@code root}, and under it an issuing CA named {@code default}. */
@Component
final class FirstIssuers implements InitializingBean {
    private static final Logger LOG = LoggerFactory.getLogger(FirstIssuers.class);
    private static final String ROOT = "root";

    /** How the first two issuers are made. A subject left empty names the consortium. */
    @ConfigurationProperties("pqtrust.ca")
    record Settings(
            @DefaultValue("") String rootSubject,
            @DefaultValue("ML-DSA-87") String rootAlgorithm,
            @DefaultValue("7305d") Duration rootValidity,
            @DefaultValue("") String issuerSubject,
            @DefaultValue("ML-DSA-65") String issuerAlgorithm,
            @DefaultValue("3652d") Duration issuerValidity) {}

    private final Settings settings;
    private final ConsortiumId consortium;
    private final Issuers issuers;
    private final JdbcClient jdbc;
    private final TransactionTemplate transactions;
    private final Clock clock;

    FirstIssuers(
            Settings settings,
            ConsortiumId consortium,
            Issuers issuers,
            JdbcClient jdbc,
            TransactionTemplate transactions,
            Clock clock) {
        this.settings = settings;
        this.consortium = consortium;
        this.issuers = issuers;
        this.jdbc = jdbc;
        this.transactions = transactions;
        this.clock = clock;
    }

    @Override
    public void afterPropertiesSet() {
        transactions.executeWithoutResult(transaction -> {
            // Of replicas that start together, only the first finds no issuer.
            jdbc.sql("SELECT pg_advisory_xact_lock(hashtext('first issuers'))")
                    .query()
                    .listOfRows();
            if (issuers.names().isEmpty()) {
                Problems.refusal(this::create).ifPresent(problem -> {
                    throw new StartupException(
                            "The first issuers cannot be made: " + problem.detail() + ".",
                            "Correct the PQTRUST_CA_ROOT_* and PQTRUST_CA_ISSUER_* settings.");
                });
            }
        });
    }

    private void create() {
        Instant start = clock.instant().minus(Issuer.BACKDATING);
        PrivateKey rootKey = PrivateKey.generate(Catalogue.named(settings.rootAlgorithm()));
        Certificate rootCertificate = CertificateDraft.authority(
                        subject(settings.rootSubject(), "Root CA"),
                        rootKey.publicKey(),
                        OptionalInt.empty(),
                        start,
                        start.plus(settings.rootValidity()))
                .selfSign(rootKey);
        Issuer root = issuers.add(ROOT, ROOT, Registration.root(rootCertificate), rootKey);

        PrivateKey key = PrivateKey.generate(Catalogue.named(settings.issuerAlgorithm()));
        // One CA may follow, so that a user's identity can sign that user's KEM certificate.
        var draft = CertificateDraft.authority(
                subject(settings.issuerSubject(), "Issuing CA"),
                key.publicKey(),
                OptionalInt.of(1),
                start,
                start.plus(settings.issuerValidity()));
        issuers.add(Issuer.DEFAULT, ROOT, root.sign(draft), key);
        LOG.info("Made the root {}, with SHA-256 {}", rootCertificate.subject(), Sha256.hex(rootCertificate.der()));
    }

    private Name subject(String configured, String commonName) {
        return Name.parse(configured.isBlank() ? "O=" + consortium.value() + ",CN=" + commonName : configured);
    }
}
