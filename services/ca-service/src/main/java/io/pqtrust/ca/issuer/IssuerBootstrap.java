package io.pqtrust.ca.issuer;

import io.pqtrust.api.ca.v1.CreateIssuerRequest;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.kit.StartupException;
import io.pqtrust.kit.audit.AuditLog;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.x509.Certificate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Gives an empty database a root named {@code root}, and under it an issuing CA named {@code default}. */
@Component
final class IssuerBootstrap implements InitializingBean {
    private static final Logger LOG = LoggerFactory.getLogger(IssuerBootstrap.class);

    /**
     * How the first two issuers are made. What is left unset takes the default of any new issuer.
     *
     * @param firstIssuers whether an empty database gets the issuers {@code root} and {@code default}
     * @param rootSubject the first root's subject. If unset, it is {@code O=CONSORTIUM,CN=Root CA}
     * @param rootAlgorithm the first root's algorithm. If unset, it is ML-DSA-87
     * @param rootValidity the first root's validity. If unset, it is {@code 7305d}
     * @param issuerSubject the first issuing CA's subject. If unset, it is {@code O=CONSORTIUM,CN=Issuing CA}
     * @param issuerAlgorithm the first issuing CA's algorithm. If unset, it is ML-DSA-65
     * @param issuerValidity the first issuing CA's validity. If unset, it is {@code 3652d}
     */
    @ConfigurationProperties("pqtrust.ca")
    record Settings(
            @DefaultValue("true") boolean firstIssuers,
            @DefaultValue("") String rootSubject,
            @DefaultValue("") String rootAlgorithm,
            @DefaultValue("") String rootValidity,
            @DefaultValue("") String issuerSubject,
            @DefaultValue("") String issuerAlgorithm,
            @DefaultValue("") String issuerValidity) {}

    private final Settings settings;
    private final Issuers issuers;
    private final IssuerCreation creation;
    private final AuditLog log;
    private final TransactionTemplate transactions;

    IssuerBootstrap(
            Settings settings,
            Issuers issuers,
            IssuerCreation creation,
            AuditLog log,
            TransactionTemplate transactions) {
        this.settings = settings;
        this.issuers = issuers;
        this.creation = creation;
        this.log = log;
        this.transactions = transactions;
    }

    @Override
    public void afterPropertiesSet() {
        transactions.executeWithoutResult(transaction -> {
            // Of replicas that start together, only the first finds no issuer.
            issuers.lock();
            if (settings.firstIssuers() && issuers.names().isEmpty()) {
                Problems.refusal(this::create).ifPresent(problem -> {
                    throw new StartupException(
                            "The first issuers cannot be made: " + problem.detail() + ".",
                            "Correct the PQTRUST_CA_ROOT_* and PQTRUST_CA_ISSUER_* settings.");
                });
            }
        });
    }

    private void create() {
        creation.create(
                CreateIssuerRequest.newBuilder()
                        .setName(IssuerCreation.ROOT)
                        .setRoot(true)
                        .setSubject(subject(settings.rootSubject(), "Root CA"))
                        .setAlgorithm(settings.rootAlgorithm())
                        .setValidity(settings.rootValidity())
                        .build(),
                CallContext.internal());
        creation.create(
                CreateIssuerRequest.newBuilder()
                        .setName(IssuerKey.DEFAULT)
                        .setSubject(subject(settings.issuerSubject(), "Issuing CA"))
                        .setAlgorithm(settings.issuerAlgorithm())
                        .setValidity(settings.issuerValidity())
                        .build(),
                CallContext.internal());
        Certificate root =
                issuers.named(IssuerCreation.ROOT, CallContext.internal()).certificate();
        log.addOwn(
                "CreateIssuer",
                IssuerKeyFactory.ROOT_FIELD + "=" + Sha256.hex(root.der()) + " name=" + IssuerCreation.ROOT);
        LOG.info("Made the root {}, with SHA-256 {}", root.subject(), Sha256.hex(root.der()));
    }

    private String subject(String configured, String commonName) {
        return configured.isBlank() ? creation.defaultSubject(commonName) : configured;
    }
}
