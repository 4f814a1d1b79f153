package io.pqtrust.ca.est;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.util.UriUtils;

/**
 * Turns EST's habits of HTTP into those of every other route, so that one dispatcher admits and audits them all: a
 * label in the path becomes a parameter, and the password of HTTP Basic a bearer token.
 */
@Component
final class EstDialect extends OncePerRequestFilter {
    private static final String BASE = "/.well-known/est/";
    private static final Pattern PATH = Pattern.compile(Pattern.quote(BASE) + "(?:([^/]+)/)?([a-z]+)");
    private static final Pattern BASIC = Pattern.compile("(?i)\\s*Basic +(\\S+)\\s*");

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        Matcher path = PATH.matcher(request.getRequestURI());
        if (path.matches()) {
            chain.doFilter(new Request(request, path.group(1), path.group(2)), new Response(response, path.group(2)));
        } else {
            chain.doFilter(request, response);
        }
    }

    /** The user's name is not used, since a token or a code already says whose it is. */
    private static Optional<String> password(String authorization) {
        Matcher basic = BASIC.matcher(authorization);
        try {
            return basic.matches()
                    ? Optional.of(new String(Base64.getDecoder().decode(basic.group(1)), UTF_8))
                            .filter(pair -> pair.contains(":"))
                            .map(pair -> pair.substring(pair.indexOf(':') + 1))
                    : Optional.empty();
        } catch (IllegalArgumentException notBase64) {
            return Optional.empty();
        }
    }

    private static final class Request extends HttpServletRequestWrapper {
        private final @Nullable String label;
        private final String operation;

        Request(HttpServletRequest request, @Nullable String label, String operation) {
            super(request);
            this.label = label;
            this.operation = operation;
        }

        @Override
        public String getRequestURI() {
            return BASE + operation;
        }

        @Override
        public @Nullable String getQueryString() {
            return label == null
                    ? super.getQueryString()
                    : Objects.toString(super.getQueryString(), "") + "&label="
                            + UriUtils.encode(UriUtils.decode(label, UTF_8), UTF_8);
        }

        @Override
        public @Nullable String getHeader(String name) {
            String value = super.getHeader(name);
            return value != null && name.equalsIgnoreCase(HttpHeaders.AUTHORIZATION)
                    ? password(value).map(secret -> "Bearer " + secret).orElse(value)
                    : value;
        }
    }

    private static final class Response extends HttpServletResponseWrapper {
        private final String operation;

        Response(HttpServletResponse response, String operation) {
            super(response);
            this.operation = operation;
        }

        @Override
        public void setStatus(int status) {
            super.setStatus(status);
            if (status == SC_OK) {
                // RFC 8951 has clients ignore this header, but older ones insist on it.
                setHeader("Content-Transfer-Encoding", "base64");
            } else if (status == SC_UNAUTHORIZED && operation.equals("simpleenroll")) {
                // Many clients send their password only once they are asked for it.
                addHeader(HttpHeaders.WWW_AUTHENTICATE, "Basic realm=\"pqtrust\"");
            }
        }
    }
}
