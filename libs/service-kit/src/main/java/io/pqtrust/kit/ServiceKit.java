package io.pqtrust.kit;

import io.pqtrust.kit.access.AuditApi;
import io.pqtrust.kit.audit.AuditRecorder;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.database.GroupCommit;
import io.pqtrust.kit.limit.RateLimiter;
import io.pqtrust.kit.messaging.Topics;
import io.pqtrust.kit.oidc.OidcTokens;
import io.pqtrust.kit.pipeline.CallPipeline;
import io.pqtrust.kit.queue.AdmissionControl;
import io.pqtrust.kit.sealing.Sealer;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.telemetry.RequestTelemetry;
import io.pqtrust.kit.time.CrossCheckedClock;
import io.pqtrust.kit.token.TokenApi;
import io.pqtrust.kit.trust.TrustLists;
import java.time.Clock;
import org.flywaydb.core.Flyway;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.flyway.autoconfigure.FlywayMigrationStrategy;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.scheduling.annotation.EnableScheduling;

/** Serving, tokens, the audit log, sealing, Kafka and the trust list. A service that writes records adds the outbox. */
@Configuration(proxyBeanMethods = false)
@ComponentScan(
        basePackageClasses = {
            Api.class,
            AuditRecorder.class,
            AuditApi.class,
            CallPipeline.class,
            Caller.class,
            CrossCheckedClock.class,
            GroupCommit.class,
            OidcTokens.class,
            AdmissionControl.class,
            RateLimiter.class,
            RequestTelemetry.class,
            Sealer.class,
            TokenApi.class,
            Topics.class,
            TrustLists.class
        })
@EnableConfigurationProperties(ServiceSettings.class)
@EnableScheduling
@Import(EngineReport.class)
public class ServiceKit {
    @Bean
    Clock clock() {
        return Clock.systemUTC();
    }

    /** The kit's tables have a schema and a history of their own, so its versions and a service's never collide. */
    @Bean
    FlywayMigrationStrategy migrations() {
        return service -> {
            Migrations.apply(Flyway.configure()
                    .configuration(service.getConfiguration())
                    .schemas("kit")
                    .locations("classpath:db/kit")
                    .load());
            Migrations.apply(service);
        };
    }
}
