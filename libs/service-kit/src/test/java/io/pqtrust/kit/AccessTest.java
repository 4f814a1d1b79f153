package io.pqtrust.kit;

import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;

/** Who may call a service, and what it remembers of them. The cases share one service. */
class AccessTest {
    private static MockProvider provider;
    private static TestService service;

    @BeforeAll
    static void start() throws IOException {
        provider = new MockProvider();
        service = AccessFixture.service()
                .with("pqtrust.oidc.issuer", provider.issuer())
                .with("pqtrust.oidc.audience", "pqtrust")
                .with("pqtrust.oidc.role-claim", "realm_access.roles")
                .with("pqtrust.audit.refusals-per-hour", String.valueOf(AuditCases.REFUSALS_PER_HOUR))
                .start();
    }

    @AfterAll
    static void stop() {
        service.close();
        provider.close();
    }

    @Nested
    class Tokens extends TokenCases {
        Tokens() {
            super(service);
        }
    }

    @Nested
    class Oidc extends OidcCases {
        Oidc() {
            super(service, provider);
        }
    }

    @Nested
    class Auditing extends AuditCases {
        Auditing() {
            super(service);
        }
    }
}
