package io.pqtrust.kit.pipeline;

import io.pqtrust.kit.auth.Credentials;
import io.pqtrust.kit.limit.ClientAddresses;
import io.pqtrust.kit.telemetry.RequestTelemetry;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a call before its request is read.
 *
 * @param address as {@link ClientAddresses} gives it
 * @param credentials read inside the pipeline, so that unreadable ones are counted and audited like wrong ones
 */
public record CallMetadata(
        RequestTelemetry.Protocol transport,
        String address,
        Supplier<Credentials> credentials,
        @Nullable String traceparent,
        @Nullable String idempotencyKey) {}
