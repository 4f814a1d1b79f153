package io.pqtrust.kex.login;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How users log in.
 *
 * @param audience the audience of the users' tokens that this service itself takes
 * @param tokenLifetime how long a user's token lasts
 */
@ConfigurationProperties("pqtrust.kex")
record LoginSettings(
        @DefaultValue("kex-service") String audience,
        @DefaultValue("15m") Duration tokenLifetime) {}
