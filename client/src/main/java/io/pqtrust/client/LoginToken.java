package io.pqtrust.client;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.kex.v1.UserToken;
import io.pqtrust.client.internal.transport.Connection;
import java.time.Instant;

/** A short-lived bearer token that stands for a user. It is never printed. */
public record LoginToken(String value, Instant expiresAt) {
    /** Only the SDK calls this. */
    public static LoginToken of(UserToken answer) {
        Arguments.required(answer, "answer");
        if (!Connection.isValidHeaderValue(answer.getToken())) {
            throw new RefusedException(ProblemCode.INVALID_TOKEN, "kex-service gave a malformed token");
        }
        return new LoginToken(
                answer.getToken(), RefusedException.checking(() -> Timestamps.toInstant(answer.getExpiresAt())));
    }

    @Override
    public String toString() {
        return "token until " + expiresAt;
    }
}
