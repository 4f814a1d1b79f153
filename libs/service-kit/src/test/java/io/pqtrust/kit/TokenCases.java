package io.pqtrust.kit;

import static io.pqtrust.api.ProblemCode.ALREADY_EXISTS;
import static io.pqtrust.api.ProblemCode.FORBIDDEN;
import static io.pqtrust.api.ProblemCode.INVALID_REQUEST;
import static io.pqtrust.api.ProblemCode.INVALID_TOKEN;
import static io.pqtrust.api.ProblemCode.POLICY_VIOLATION;
import static io.pqtrust.api.ProblemCode.UNKNOWN_TOKEN;
import static io.pqtrust.api.access.v1.Role.ROLE_ADMIN;
import static io.pqtrust.api.access.v1.Role.ROLE_AUDITOR;
import static io.pqtrust.api.access.v1.Role.ROLE_REGISTRAR;
import static io.pqtrust.api.access.v1.Role.ROLE_UNSPECIFIED;
import static io.pqtrust.kit.AccessFixture.list;
import static io.pqtrust.kit.AccessFixture.mint;
import static io.pqtrust.kit.AccessFixture.revoke;
import static io.pqtrust.kit.AccessFixture.revokeAlone;
import static io.pqtrust.kit.AccessFixture.token;
import static io.pqtrust.pki.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.access.v1.CreateTokenRequest;
import io.pqtrust.api.access.v1.OperatorToken;
import io.pqtrust.api.access.v1.TokenStatus;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

abstract class TokenCases {
    private final TestService service;
    private final String admin;

    TokenCases(TestService service) {
        this.service = service;
        this.admin = service.adminToken();
    }

    @Test
    void a_token_is_shown_once_and_stored_as_a_hash() {
        String secret = mint(service, token("once", ROLE_AUDITOR), admin).getToken();

        assertThat(list(service, secret))
                .noneMatch(OperatorToken::hasToken)
                .extracting(OperatorToken::getName)
                .contains("bootstrap", "once");
        assertThat(service.jdbc()
                        .sql("SELECT t::text FROM kit.tokens t")
                        .query(String.class)
                        .list())
                .noneMatch(row ->
                        row.contains(secret) || row.contains(HexFormat.of().formatHex(secret.getBytes(UTF_8))));
        assertRefused(
                FORBIDDEN, "yours has the role auditor", () -> mint(service, token("more", ROLE_AUDITOR), secret));
    }

    @Test
    void an_ended_token_is_told_why() {
        String brief = mint(service, token("brief", ROLE_AUDITOR).setLifetime("10m"), admin)
                .getToken();
        String lost = mint(service, token("lost", ROLE_ADMIN), admin).getToken();
        assertThat(list(service, brief)).isEqualTo(list(service, lost));

        OperatorToken revoked = revoke(service, "lost", admin);
        service.clock().advance(Duration.ofMinutes(10));

        assertRefused(INVALID_TOKEN, "brief expired at", () -> list(service, brief));
        assertRefused(INVALID_TOKEN, "lost was revoked at", () -> list(service, lost));
        assertThat(revoke(service, "lost", admin)).isEqualTo(revoked);
        assertRefused(ALREADY_EXISTS, "choose another", () -> mint(service, token("lost", ROLE_ADMIN), admin));
    }

    @Test
    void a_confined_admin_reaches_no_wider_token() {
        OperatorToken branch = mint(
                service,
                token("branch", ROLE_ADMIN)
                        .addIssuers("a")
                        .addIssuers("b")
                        .addNames("O=Bank A")
                        .addNames("DNS:*.a.example")
                        .setLifetime("1d"),
                admin);
        String as = branch.getToken();

        for (CreateTokenRequest.Builder wider : List.of(
                token("w", ROLE_AUDITOR),
                token("w", ROLE_AUDITOR).addIssuers("a"),
                token("w", ROLE_AUDITOR).addNames("O=Bank A"),
                token("w", ROLE_AUDITOR).addIssuers("c").addNames("O=Bank A"),
                token("w", ROLE_AUDITOR).addIssuers("a").addNames("O=Bank*"),
                token("w", ROLE_AUDITOR).addIssuers("a").addNames("O=Bank A,O=Bank B"),
                token("w", ROLE_AUDITOR).addIssuers("a").addNames("CN=www.a.example"),
                token("w", ROLE_AUDITOR).addIssuers("a").addNames("DNS:*a.example"))) {
            assertRefused(FORBIDDEN, "wider", () -> mint(service, wider, as));
        }
        assertRefused(FORBIDDEN, "wider", () -> revoke(service, "bootstrap", as));

        OperatorToken desk = mint(
                service,
                token("desk", ROLE_REGISTRAR)
                        .addIssuers("a")
                        .addNames("O=Bank A,OU=Desk *")
                        .addNames("DNS:*.desk.a.example"),
                as);
        assertThat(desk.getExpiresAt()).isEqualTo(branch.getExpiresAt());
        assertThat(list(service, as)).extracting(OperatorToken::getName).containsExactly("branch", "desk");
        assertThat(revoke(service, "desk", as).getStatus()).isEqualTo(TokenStatus.TOKEN_STATUS_REVOKED);
    }

    @Test
    void revoking_a_token_ends_its_descendants_even_through_one_that_was_revoked_alone() {
        String parent = mint(service, token("parent", ROLE_ADMIN), admin).getToken();
        String child = mint(service, token("child", ROLE_ADMIN), parent).getToken();
        String grandchild =
                mint(service, token("grandchild", ROLE_ADMIN), child).getToken();
        String sibling = mint(service, token("sibling", ROLE_AUDITOR), admin).getToken();

        assertThat(revokeAlone(service, "child", parent).getRevokedTokensList()).isEmpty();
        assertRefused(POLICY_VIOLATION, "your own token grandchild", () -> revoke(service, "parent", grandchild));
        assertThat(list(service, parent)).isEqualTo(list(service, grandchild));

        assertThat(revoke(service, "parent", admin).getRevokedTokensList()).containsExactly("grandchild");
        assertRefused(INVALID_TOKEN, "grandchild was revoked", () -> list(service, grandchild));
        assertThat(list(service, sibling)).isNotEmpty();
    }

    @Test
    void a_cascade_that_would_lock_the_operators_out_is_refused() {
        String heir = mint(service, token("heir", ROLE_ADMIN), admin).getToken();

        assertRefused(POLICY_VIOLATION, "keepIssued", () -> revoke(service, "bootstrap", heir));
        assertRefused(POLICY_VIOLATION, "keepIssued", () -> revoke(service, "bootstrap", admin));

        assertThat(list(service, heir)).isEqualTo(list(service, admin));
        assertThat(revoke(service, "heir", heir).getStatus()).isEqualTo(TokenStatus.TOKEN_STATUS_REVOKED);
    }

    @Test
    void the_first_token_is_no_child_of_one_that_is_called_settings() {
        mint(service, token("settings", ROLE_AUDITOR), admin);

        assertThat(revoke(service, "settings", admin).getRevokedTokensList()).isEmpty();
    }

    @Test
    void a_registrar_gets_the_built_in_profiles_as_far_as_its_maker_has_them() {
        assertThat(mint(service, token("usual", ROLE_REGISTRAR), admin).getProfilesList())
                .containsExactly("delegated", "identity", "private", "pseudonymous", "tls-client", "tls-server");
        assertThat(mint(service, token("any", ROLE_REGISTRAR).addProfiles("*"), admin)
                        .getProfilesList())
                .isEmpty();

        String web = mint(
                        service,
                        token("web", ROLE_ADMIN).addProfiles("tls-server").addProfiles("cdn"),
                        admin)
                .getToken();
        assertThat(mint(service, token("web-desk", ROLE_REGISTRAR), web).getProfilesList())
                .containsExactly("tls-server");
        assertRefused(
                FORBIDDEN,
                "wider",
                () -> mint(service, token("w", ROLE_REGISTRAR).addProfiles("*"), web));
        assertRefused(
                FORBIDDEN,
                "wider",
                () -> mint(service, token("w", ROLE_REGISTRAR).addProfiles("identity"), web));
        assertRefused(FORBIDDEN, "wider", () -> mint(service, token("w", ROLE_ADMIN), web));
        assertRefused(FORBIDDEN, "wider", () -> revoke(service, "usual", web));
    }

    @Test
    void a_bad_request_names_its_fault() {
        assertRefused(
                INVALID_REQUEST,
                "role is missing or empty; give one of admin",
                () -> mint(service, token("x", ROLE_UNSPECIFIED), admin));
        assertRefused(INVALID_REQUEST, "1 to 31", () -> mint(service, token("oidc:x", ROLE_ADMIN), admin));
        assertRefused(
                INVALID_REQUEST,
                "366 days",
                () -> mint(service, token("x", ROLE_ADMIN).setLifetime("367d"), admin));
        assertRefused(
                INVALID_REQUEST,
                "name pattern",
                () -> mint(service, token("x", ROLE_ADMIN).addNames(" "), admin));
        assertRefused(
                INVALID_REQUEST,
                "issuers",
                () -> mint(service, token("x", ROLE_ADMIN).addIssuers(""), admin));
        assertRefused(UNKNOWN_TOKEN, "no token x", () -> revoke(service, "x", admin));
    }
}
