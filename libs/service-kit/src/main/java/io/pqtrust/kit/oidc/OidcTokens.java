package io.pqtrust.kit.oidc;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import io.pqtrust.api.Printable;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.v1.Access;
import io.pqtrust.kit.StartupException;
import io.pqtrust.kit.auth.Authenticator;
import io.pqtrust.kit.auth.BearerToken;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.auth.Scope;
import io.pqtrust.kit.call.CallContext;
import java.text.ParseException;
import java.time.Clock;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.stereotype.Component;

/** Accepts the provider's JWTs as operators' tokens. */
@Component
@ConditionalOnExpression("!environment.getProperty('pqtrust.oidc.issuer', '').isEmpty()")
@EnableConfigurationProperties(OidcSettings.class)
public final class OidcTokens implements Authenticator {
    private static final Logger LOG = LoggerFactory.getLogger(OidcTokens.class);

    private final OidcSettings settings;
    private final ProviderKeys keys;
    private final DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();

    OidcTokens(OidcSettings settings, Clock clock) {
        if (settings.audience().isBlank()) {
            throw new StartupException(
                    "OIDC has an issuer but no audience, so a token for any application would do.",
                    "Set PQTRUST_OIDC_AUDIENCE to the aud that the provider gives tokens for this service.");
        }
        this.settings = settings;
        this.keys = new ProviderKeys(settings.issuer(), new ProviderClient(settings.tlsTrust()));
        Set<JWSAlgorithm> algorithms = new HashSet<>(JWSAlgorithm.Family.RSA);
        algorithms.addAll(List.of(JWSAlgorithm.ES256, JWSAlgorithm.ES384, JWSAlgorithm.ES512));
        processor.setJWSKeySelector(new JWSVerificationKeySelector<>(algorithms, keys.source()));
        processor.setJWSTypeVerifier(new DefaultJOSEObjectTypeVerifier<>(
                JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), new JOSEObjectType("application/at+jwt"), null));
        processor.setJWTClaimsSetVerifier(
                new DefaultJWTClaimsVerifier<>(
                        settings.audience(),
                        new JWTClaimsSet.Builder().issuer(settings.issuer()).build(),
                        Set.of("sub", "exp")) {
                    @Override
                    protected Date currentTime() {
                        return Date.from(clock.instant());
                    }
                });
        LOG.warn(
                "Accepting tokens from the OIDC provider {}, whose signatures are not post-quantum", settings.issuer());
    }

    @Override
    public Optional<Caller> authenticate(BearerToken token, CallContext call) {
        SignedJWT jwt;
        try {
            jwt = SignedJWT.parse(token.reveal());
        } catch (ParseException | RuntimeException e) {
            return Optional.empty();
        }
        JWTClaimsSet claims = verified(jwt);
        if (claims.getSubject() == null || claims.getExpirationTime() == null) {
            throw invalid("it needs a sub and an exp", null);
        }
        String id = "oidc:" + Printable.of(claims.getSubject());
        Access role = role(claims, id);
        return Optional.of(new Caller(
                role, id, scope(claims, role, id), claims.getExpirationTime().toInstant()));
    }

    private JWTClaimsSet verified(SignedJWT jwt) {
        try {
            return processor.process(jwt, null);
        } catch (KeySourceException e) {
            if (e instanceof RateLimitReachedException && keys.wasReachable()) {
                throw invalid("the provider has no such key", e);
            }
            throw new ProblemException(
                    ProblemCode.UNAVAILABLE,
                    "the OIDC provider's keys cannot be fetched; try again, or use one of this service's own tokens",
                    e);
        } catch (BadJOSEException | JOSEException e) {
            throw invalid(String.valueOf(e.getMessage()), e);
        }
    }

    private Access role(JWTClaimsSet claims, String id) {
        List<?> held = claim(claims, settings.roleClaim())
                .<List<?>>map(value -> value instanceof List<?> list ? list : List.of(value))
                .orElse(List.of());
        if (held.contains(settings.adminValue())) {
            return Access.ACCESS_ADMIN;
        } else if (held.contains(settings.registrarValue())) {
            return Access.ACCESS_REGISTRAR;
        } else if (held.contains(settings.auditorValue())) {
            return Access.ACCESS_AUDITOR;
        }
        throw new ProblemException(
                ProblemCode.FORBIDDEN,
                "%s has no role here: the claim %s holds none of %s"
                        .formatted(
                                id,
                                settings.roleClaim(),
                                List.of(settings.adminValue(), settings.registrarValue(), settings.auditorValue())));
    }

    /** A provider that is not set up to send a scope, or that drops it for one user, must not give everything. */
    private Scope scope(JWTClaimsSet claims, Access role, String id) {
        List<String> issuers = confinement(claims, settings.issuersClaim());
        List<String> names = confinement(claims, settings.namesClaim());
        List<String> profiles = confinement(claims, settings.profilesClaim());
        if (issuers.isEmpty() && names.isEmpty() && profiles.isEmpty()) {
            throw new ProblemException(
                    ProblemCode.FORBIDDEN,
                    "%s has no scope here: have the provider send the claim %s, %s or %s, with the value * for no limit"
                            .formatted(id, settings.issuersClaim(), settings.namesClaim(), settings.profilesClaim()));
        }
        try {
            return Scope.of(
                    issuers,
                    names,
                    profiles.isEmpty() && role == Access.ACCESS_REGISTRAR ? Scope.REGISTRAR_PROFILES : profiles);
        } catch (ProblemException e) {
            throw invalid("in the claim " + settings.namesClaim() + ", " + e.detail(), e);
        }
    }

    /** A claim that is there but says nothing usable must not come to mean everything. */
    private static List<String> confinement(JWTClaimsSet claims, String name) {
        return claim(claims, name)
                .map(value -> {
                    List<?> items = value instanceof List<?> list ? list : List.of(value);
                    if (items.isEmpty()
                            || !items.stream().allMatch(item -> item instanceof String text && !text.isBlank())) {
                        throw invalid("the claim " + name + " must be one or more texts", null);
                    }
                    return items.stream().map(String::valueOf).toList();
                })
                .orElse(List.of());
    }

    /** A name with dots is first tried whole, since some providers name claims by URL. */
    private static Optional<Object> claim(JWTClaimsSet claims, String name) {
        if (claims.getClaims().containsKey(name)) {
            return Optional.of(Objects.requireNonNullElse(claims.getClaim(name), List.of()));
        }
        Object value = claims.getClaims();
        for (String step : name.split("\\.", -1)) {
            value = value instanceof Map<?, ?> members ? members.get(step) : null;
        }
        return Optional.ofNullable(value);
    }

    private static ProblemException invalid(String reason, @Nullable Exception cause) {
        return new ProblemException(ProblemCode.INVALID_TOKEN, "the OIDC token is refused: " + reason, cause);
    }
}
