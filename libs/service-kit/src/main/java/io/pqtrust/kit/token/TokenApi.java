package io.pqtrust.kit.token;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.DurationText;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.access.v1.CreateTokenRequest;
import io.pqtrust.api.access.v1.ListTokensRequest;
import io.pqtrust.api.access.v1.ListTokensResponse;
import io.pqtrust.api.access.v1.OperatorToken;
import io.pqtrust.api.access.v1.RevokeTokenRequest;
import io.pqtrust.api.access.v1.Role;
import io.pqtrust.api.access.v1.TokenServiceGrpc;
import io.pqtrust.kit.auth.BearerToken;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.auth.Scope;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Page;
import io.pqtrust.kit.serving.Rpc;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.springframework.stereotype.Component;

/** Makes, lists and revokes tokens, never beyond the caller's own scope. */
@Component
public final class TokenApi implements Api {
    /** Shorter than any token, so a secret that is given for a name is neither echoed nor logged. */
    private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9.-]{0,30}");

    private static final Pattern ISSUER_OR_PROFILE = Pattern.compile("[a-z0-9][a-z0-9-]{0,63}");
    private static final int MAX_LISTED = 100;
    private static final int MAX_PATTERN_LENGTH = 500;
    private static final Duration DEFAULT_LIFETIME = Duration.ofDays(30);
    private static final Duration MAX_LIFETIME = Duration.ofDays(366);

    private final OperatorTokens tokens;
    private final TokenRevoker revoker;
    private final Clock clock;

    TokenApi(OperatorTokens tokens, TokenRevoker revoker, Clock clock) {
        this.revoker = revoker;
        this.tokens = tokens;
        this.clock = clock;
    }

    @Override
    public ServiceDescriptor service() {
        return TokenServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.of(TokenServiceGrpc.getCreateTokenMethod(), this::create),
                Rpc.of(TokenServiceGrpc.getListTokensMethod(), this::list),
                Rpc.of(TokenServiceGrpc.getRevokeTokenMethod(), this::revoke));
    }

    private OperatorToken create(CreateTokenRequest request, CallContext call) {
        Caller caller = call.caller();
        String name = name(request.getName());
        if (request.getRole() == Role.UNRECOGNIZED) {
            throw invalid("a token needs a role: admin, registrar or auditor");
        }
        Scope scope = scope(request, caller);
        caller.scope().requireIncludes(scope, "make");
        Instant now = clock.instant();
        Instant expiry = now.plus(lifetime(request));
        // Otherwise a confined admin could stay on for good, by making itself a successor.
        if (!caller.scope().equals(Scope.EVERYTHING) && expiry.isAfter(caller.expiry())) {
            expiry = caller.expiry();
        }
        tokens.requireStillValid(caller);
        BearerToken secret = BearerToken.random("pqo_");
        return tokens.add(name, secret, request.getRole(), scope, expiry, caller).describe(now).toBuilder()
                .setToken(secret.reveal())
                .build();
    }

    private ListTokensResponse list(ListTokensRequest request, CallContext call) {
        Page page = Page.of(request.getLimit(), request.getCursor());
        List<StoredToken> fetched = tokens.oldestFirst(page);
        var answer = ListTokensResponse.newBuilder();
        page.items(fetched).stream()
                .filter(token -> call.caller().scope().includes(token.scope()))
                .forEach(token -> answer.addTokens(token.describe(clock.instant())));
        page.nextCursor(fetched, StoredToken::number).ifPresent(answer::setNextCursor);
        return answer.build();
    }

    private OperatorToken revoke(RevokeTokenRequest request, CallContext call) {
        return revoker.revoke(name(request.getName()), request.getKeepIssued(), call.caller());
    }

    private static String name(String name) {
        if (!NAME.matcher(name).matches()) {
            throw invalid("a token's name has 1 to 31 lower-case letters, digits, dots and dashes");
        }
        return name;
    }

    private static Scope scope(CreateTokenRequest request, Caller caller) {
        if (request.getNamesList().stream()
                .anyMatch(pattern -> pattern.isBlank() || pattern.length() > MAX_PATTERN_LENGTH)) {
            throw invalid("a name pattern has 1 to " + MAX_PATTERN_LENGTH + " characters");
        }
        List<String> profiles = request.getProfilesList();
        if (profiles.isEmpty() && request.getRole() == Role.ROLE_REGISTRAR) {
            profiles = Scope.REGISTRAR_PROFILES.stream()
                    .filter(caller.scope()::coversProfile)
                    .toList();
            if (profiles.isEmpty()) {
                throw invalid("your token covers none of a registrar's usual profiles, so name the new token's");
            }
        }
        return Scope.of(
                listed("issuers", request.getIssuersList()), request.getNamesList(), listed("profiles", profiles));
    }

    private static List<String> listed(String what, List<String> names) {
        if (!names.equals(Scope.ANY)
                && (names.size() > MAX_LISTED || !names.stream().allMatch(ISSUER_OR_PROFILE.asMatchPredicate()))) {
            throw invalid("a token names at most " + MAX_LISTED + " " + what
                    + ", each in lower-case letters, digits and dashes, or * alone for any");
        }
        return names;
    }

    private static Duration lifetime(CreateTokenRequest request) {
        Duration asked = request.getLifetime().isEmpty()
                ? DEFAULT_LIFETIME
                : DurationText.parse(request.getLifetime())
                        .orElseThrow(() -> invalid("the lifetime must be a number and a unit, such as 15m, 8h or 90d"));
        if (asked.compareTo(MAX_LIFETIME) > 0) {
            throw invalid("a token lasts at most " + MAX_LIFETIME.toDays() + " days");
        }
        return asked;
    }

    private static ProblemException invalid(String detail) {
        return new ProblemException(ProblemCode.INVALID_REQUEST, detail);
    }
}
