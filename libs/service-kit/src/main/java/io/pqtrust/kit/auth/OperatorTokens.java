package io.pqtrust.kit.auth;

import io.pqtrust.api.v1.Access;
import io.pqtrust.kit.ServiceSettings;
import io.pqtrust.kit.StartupException;
import io.pqtrust.kit.sealing.Sealer;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The tokens of the people who run the service. */
@Component
final class OperatorTokens implements Authenticator {
    private static final int MIN_LENGTH = 32;

    private final JdbcClient jdbc;

    /** Takes the sealer so that a replica with the wrong master key stops before it replaces the token. */
    OperatorTokens(ServiceSettings settings, JdbcClient jdbc, @SuppressWarnings("unused") Sealer sealer) {
        this.jdbc = jdbc;
        String first = settings.adminToken().strip();
        if (first.length() < MIN_LENGTH || !first.matches("[A-Za-z0-9._~+/-]+=*")) {
            throw new StartupException(
                    first.isEmpty()
                            ? "No admin token is set."
                            : "The admin token is not " + MIN_LENGTH + " or more characters of hex or base64.",
                    "Set PQTRUST_ADMIN_TOKEN, for example to the output of `openssl rand -hex 32`.");
        }
        jdbc.sql(
                        "INSERT INTO kit.tokens (name, hash) VALUES ('bootstrap', ?) ON CONFLICT (name) DO UPDATE SET hash = excluded.hash")
                .param(new BearerToken(first).hash())
                .update();
    }

    @Override
    public Optional<Caller> authenticate(BearerToken token) {
        return jdbc.sql("SELECT name FROM kit.tokens WHERE hash = ?")
                .param(token.hash())
                .query((row, index) -> new Caller(Access.ACCESS_ADMIN, row.getString("name")))
                .optional();
    }
}
