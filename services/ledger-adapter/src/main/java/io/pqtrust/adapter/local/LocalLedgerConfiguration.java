package io.pqtrust.adapter.local;

import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerSettings;
import java.time.Clock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.PlatformTransactionManager;

@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty(name = "pqtrust.ledger.kind", havingValue = "local", matchIfMissing = true)
class LocalLedgerConfiguration {
    private static final Logger LOG = LoggerFactory.getLogger(LocalLedgerConfiguration.class);

    @Bean
    Ledger localLedger(LedgerSettings settings, JdbcClient jdbc, PlatformTransactionManager transactions, Clock clock) {
        LOG.warn(
                "Using the single-node local ledger: whoever controls this database can rewrite it. A consortium needs PQTRUST_LEDGER_KIND=fabric.");
        return new LocalLedger(settings.channel(), settings.organisation(), jdbc, transactions, clock);
    }
}
