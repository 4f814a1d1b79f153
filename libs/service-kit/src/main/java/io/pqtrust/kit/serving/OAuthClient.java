package io.pqtrust.kit.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.api.v1.Route;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;

/** The id and secret that an OAuth 2.0 client sends by HTTP Basic. Its secret is one of this service's tokens. */
final class OAuthClient {
    private static final Pattern BASIC = Pattern.compile("(?i)\\s*Basic +(\\S+)\\s*");

    private final String id;
    private final String secret;

    private OAuthClient(String id, String secret) {
        this.id = id;
        this.secret = secret;
    }

    static Optional<OAuthClient> of(Route route, HttpServletRequest request) {
        Matcher basic = BASIC.matcher(String.valueOf(request.getHeader(HttpHeaders.AUTHORIZATION)));
        if (!route.getOauth() || !basic.matches()) {
            return Optional.empty();
        }
        try {
            String pair = new String(Base64.getDecoder().decode(basic.group(1)), UTF_8);
            // No token holds a colon, and not every client escapes the one in an id that is a URL.
            int colon = pair.lastIndexOf(':');
            return colon < 0
                    ? Optional.empty()
                    : Optional.of(new OAuthClient(pair.substring(0, colon), pair.substring(colon + 1)));
        } catch (IllegalArgumentException notBase64) {
            return Optional.empty();
        }
    }

    /** The request's Authorization header, with a client's secret turned into a bearer token. */
    static @Nullable String authorization(Route route, HttpServletRequest request) {
        // A token may hold a plus sign, and never a space.
        return of(route, request)
                .map(client -> "Bearer " + RestRequests.decode(client.secret.replace("+", "%2B")))
                .orElse(request.getHeader(HttpHeaders.AUTHORIZATION));
    }

    String id() {
        return RestRequests.decode(id);
    }
}
