package io.pqtrust.adapter.local;

import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.kit.messaging.Channels;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty(name = "pqtrust.ledger.kind", havingValue = "local", matchIfMissing = true)
class LocalLedgerConfiguration {
    private static final Logger LOG = LoggerFactory.getLogger(LocalLedgerConfiguration.class);

    @Bean
    Ledgers ledgers(LocalLedgers local, Channels channels) {
        LOG.warn(
                "Using the single-node local ledger: whoever controls this database can rewrite it. A consortium needs PQTRUST_LEDGER_KIND=fabric.");
        return new Ledgers(channels.all().stream().map(local::open).toList());
    }
}
