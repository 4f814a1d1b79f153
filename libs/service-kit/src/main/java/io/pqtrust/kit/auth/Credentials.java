package io.pqtrust.kit.auth;

import io.pqtrust.kit.tls.ClientChain;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a caller presents outside the request's body.
 *
 * @param unreadable whether it sent an Authorization header that holds no token
 */
public record Credentials(Optional<BearerToken> token, boolean unreadable, Optional<ClientChain> certificates) {
    private static final Pattern BEARER = Pattern.compile("(?i)\\s*Bearer +(\\S+)\\s*");

    public static Credentials of(@Nullable String authorization, Optional<ClientChain> certificates) {
        Matcher bearer = BEARER.matcher(authorization == null ? "" : authorization);
        return bearer.matches()
                ? new Credentials(Optional.of(new BearerToken(bearer.group(1))), false, certificates)
                : new Credentials(Optional.empty(), authorization != null, certificates);
    }

    /** For a protocol that carries the token in some other way. */
    public Credentials withToken(String text) {
        return new Credentials(
                Optional.of(text).filter(token -> !token.isEmpty()).map(BearerToken::new),
                text.isEmpty(),
                certificates);
    }
}
