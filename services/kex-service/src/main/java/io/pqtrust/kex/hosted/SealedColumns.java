package io.pqtrust.kex.hosted;

import io.pqtrust.kit.sealing.SealedColumn;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The columns that a rotation of the master key encrypts again. */
@Configuration(proxyBeanMethods = false)
class SealedColumns {
    @Bean
    SealedColumn sealedHostedPrekeys() {
        return new SealedColumn("hosted_prekeys", "id", "sealed", "'hosted prekey ' || encode(id, 'hex')");
    }

    @Bean
    SealedColumn sealedDeposits() {
        return new SealedColumn("deposits", "id", "sealed", "'deposit ' || id");
    }

    @Bean
    SealedColumn sealedDepositTokens() {
        return new SealedColumn("deposit_tokens", "hash", "sealed", "'deposit ' || deposit");
    }
}
