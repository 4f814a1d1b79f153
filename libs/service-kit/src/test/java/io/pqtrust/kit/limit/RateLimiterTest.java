package io.pqtrust.kit.limit;

import static io.pqtrust.kit.AccessFixture.list;
import static io.pqtrust.kit.AccessFixture.mint;
import static io.pqtrust.kit.AccessFixture.token;
import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.access.v1.Role;
import io.pqtrust.kit.AccessFixture;
import io.pqtrust.kit.RawCall;
import io.pqtrust.kit.TestService;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Callers who may make one call a second, on a clock that stands still unless it is moved. */
@Tag("slow")
class RateLimiterTest {
    private static final TestService SERVICE = AccessFixture.service()
            .with("pqtrust.limit.operator-rate", "1")
            .with("pqtrust.limit.address-rate", "1")
            // Where Spring Boot would believe a private address's forwarding headers.
            .with("spring.main.cloud-platform", "kubernetes");

    @BeforeAll
    static void start() {
        SERVICE.start().clock().stop();
    }

    @AfterAll
    static void stop() {
        SERVICE.close();
    }

    @Test
    void a_token_has_one_rate_over_both_protocols_and_slows_no_other() {
        String token = mint(SERVICE, token("eager", Role.ROLE_AUDITOR), SERVICE.adminToken())
                .getToken();
        String header = "Authorization: Bearer " + token;

        assertThat(statuses(6, _ -> get(header))).containsExactly(200, 200, 200, 200, 200, 429);
        assertThat(get(header).isProblem(429, "rate-limited", "1 calls a second (PQTRUST_LIMIT_OPERATOR_RATE)"))
                .contains("Retry-After: 1\r\n");
        assertRefused(ProblemCode.RATE_LIMITED, "PQTRUST_LIMIT_OPERATOR_RATE", () -> list(SERVICE, token));
        assertThat(list(SERVICE, SERVICE.adminToken())).isNotEmpty();

        SERVICE.clock().advance(Duration.ofSeconds(2));
        assertThat(statuses(3, _ -> get(header))).containsExactly(200, 200, 429);
    }

    @Test
    void bad_tokens_count_against_their_address_whatever_it_claims_and_bar_no_good_one() {
        assertThat(statuses(6, n -> get("Authorization: Bearer guess-" + n, "X-Forwarded-For: 192.0.2." + n)))
                .containsExactly(401, 401, 401, 401, 401, 429);

        assertRefused(ProblemCode.RATE_LIMITED, "PQTRUST_LIMIT_ADDRESS_RATE", () -> list(SERVICE, "another guess"));
        assertThat(list(SERVICE, SERVICE.adminToken())).isNotEmpty();
    }

    private static List<Integer> statuses(int calls, IntFunction<RawCall> call) {
        return IntStream.range(0, calls)
                .mapToObj(n -> Integer.parseInt(call.apply(n).answer().substring(9, 12)))
                .toList();
    }

    private static RawCall get(String... headers) {
        return new RawCall(SERVICE.url(""), "GET /v1/tokens", headers);
    }
}
