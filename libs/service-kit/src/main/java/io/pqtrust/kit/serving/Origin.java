package io.pqtrust.kit.serving;

import io.pqtrust.kit.limit.ClientAddresses;
import org.jspecify.annotations.Nullable;

/**
 * What a call says of itself beside its request.
 *
 * @param address as {@link ClientAddresses} gives it
 */
record Origin(
        String address,
        @Nullable String authorization,
        @Nullable String idempotencyKey) {
    @Override
    public String toString() {
        return "Origin";
    }
}
