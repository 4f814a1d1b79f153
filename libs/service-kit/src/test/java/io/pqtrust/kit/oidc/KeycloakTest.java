package io.pqtrust.kit.oidc;

import static io.pqtrust.api.ProblemCode.FORBIDDEN;
import static io.pqtrust.api.ProblemCode.INVALID_TOKEN;
import static io.pqtrust.api.ProblemCode.UNAVAILABLE;
import static io.pqtrust.kit.AccessFixture.list;
import static io.pqtrust.kit.AccessFixture.mint;
import static io.pqtrust.kit.AccessFixture.token;
import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.nimbusds.jwt.SignedJWT;
import io.pqtrust.api.access.v1.Role;
import io.pqtrust.api.v1.Access;
import io.pqtrust.kit.AccessFixture;
import io.pqtrust.kit.TestService;
import io.pqtrust.kit.auth.BearerToken;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.auth.Scope;
import io.pqtrust.kit.call.CallContext;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import tools.jackson.databind.JsonNode;

/** The set-up of docs/operating/keycloak.md. `.ci/run servers` installs Keycloak. */
@EnabledIfEnvironmentVariable(named = "KEYCLOAK_ARCHIVE", matches = ".+")
class KeycloakTest {
    private static Keycloak keycloak;
    private static TestService service;
    private static String adminId;

    @BeforeAll
    static void start() throws Exception {
        keycloak = new Keycloak();
        service = service("pqtrust-ca")
                .with("pqtrust.oidc.tls-trust", keycloak.certificate("root").toString())
                .start();
        keycloak.awaitStart();
        adminId = keycloak.addUser("ann", "/pki-admins");
        keycloak.addUser("desk", "/front-desk");
        keycloak.addUser("visitor");
        awaitAccepted(accessToken("ann"));
    }

    @AfterAll
    static void stop() throws Exception {
        try (Keycloak _ = keycloak) {
            service.close();
        }
    }

    @Test
    void an_admin_acts_under_the_providers_id() throws Exception {
        assertThat(mint(service, token("by-ann", Role.ROLE_ADMIN), accessToken("ann"))
                        .getCreatedBy())
                .isEqualTo("oidc:" + adminId);
    }

    @Test
    void a_group_gives_its_role_and_its_scope() throws Exception {
        String token = accessToken("desk");
        Caller caller = service.bean(OidcTokens.class)
                .authenticate(new BearerToken(token), CallContext.internal())
                .orElseThrow();

        assertThat(caller.access()).isEqualTo(Access.ACCESS_REGISTRAR);
        assertThat(caller.scope())
                .usingRecursiveComparison()
                .isEqualTo(Scope.of(List.of("default"), List.of("O=Bank A,OU=Retail,CN=*"), Scope.REGISTRAR_PROFILES));
        assertRefused(FORBIDDEN, "role registrar", () -> list(service, token));
    }

    @Test
    void only_an_access_token_of_someone_with_a_role_here_will_do() throws Exception {
        JsonNode tokens = keycloak.signIn("ann");
        String visitor = accessToken("visitor");

        assertRefused(INVALID_TOKEN, "aud", () -> list(service, visitor));
        assertRefused(
                INVALID_TOKEN,
                "aud",
                () -> list(service, tokens.required("id_token").asString()));
        assertRefused(
                INVALID_TOKEN,
                "OIDC token is refused",
                () -> list(service, tokens.required("refresh_token").asString()));
    }

    @Test
    void a_new_signing_key_is_taken_up_and_the_old_one_still_counts() throws Exception {
        String before = accessToken("ann");
        keycloak.rotateSigningKey();
        String after = accessToken("ann");

        assertThat(SignedJWT.parse(after).getHeader().getKeyID())
                .isNotEqualTo(SignedJWT.parse(before).getHeader().getKeyID());
        awaitAccepted(after);
        assertThat(list(service, before)).isNotEmpty();
    }

    @Test
    void no_keys_are_taken_from_a_server_that_tls_does_not_vouch_for() throws Exception {
        String token = accessToken("ann");
        try (TestService untrusting = service("pqtrust-ca").start()) {
            assertRefused(UNAVAILABLE, "cannot be fetched", () -> list(untrusting, token));
        }
        var otherCa = new ProviderClient(keycloak.certificate("stranger").toString());
        var rightCa = new ProviderClient(keycloak.certificate("root").toString());

        assertThatThrownBy(() ->
                        otherCa.retrieveResource(URI.create(keycloak.issuer()).toURL()))
                .hasMessageContaining("PQTRUST_OIDC_TLS_TRUST");
        assertThatThrownBy(() ->
                        rightCa.retrieveResource(URI.create(keycloak.issuer().replace("127.0.0.1", "localhost"))
                                .toURL()))
                .hasCauseInstanceOf(SSLException.class);
        assertThatThrownBy(
                        () -> new ProviderClient(keycloak.certificate("absent").toString()))
                .hasMessageContainingAll("CAs cannot be used", "absent.pem");
    }

    private static TestService service(String client) {
        return AccessFixture.service()
                .with("pqtrust.oidc.issuer", keycloak.issuer())
                .with("pqtrust.oidc.audience", client)
                .with("pqtrust.oidc.role-claim", "resource_access." + client + ".roles");
    }

    /** Keys are fetched at most once in 5 s. */
    private static void awaitAccepted(String token) {
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .until(() -> !list(service, token).isEmpty());
    }

    private static String accessToken(String user) throws Exception {
        return keycloak.signIn(user).required("access_token").asString();
    }
}
