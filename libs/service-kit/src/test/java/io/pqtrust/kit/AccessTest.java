package io.pqtrust.kit;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;

/** Who may call a service, and what it remembers of them. The cases share one service. */
class AccessTest {
    private static TestService service;

    @BeforeAll
    static void start() {
        service = AccessFixture.service().start();
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @Nested
    class Tokens extends TokenCases {
        Tokens() {
            super(service);
        }
    }
}
