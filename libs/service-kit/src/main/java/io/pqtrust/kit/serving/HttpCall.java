package io.pqtrust.kit.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Message;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.kit.auth.Credentials;
import io.pqtrust.kit.tls.ClientChain;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.util.function.SingletonSupplier;

/** An HTTP request, as a protocol reads it. */
public final class HttpCall {
    private static final Pattern BASIC = Pattern.compile("(?i)\\s*Basic +(\\S+)\\s*");

    private final HttpServletRequest request;
    private final Map<String, String> pathVariables;
    private final Supplier<byte[]> body;

    /** The two halves of HTTP Basic. */
    public record Basic(String user, String password) {
        @Override
        public String toString() {
            return "Basic";
        }
    }

    HttpCall(HttpServletRequest request, Map<String, String> pathVariables, Supplier<byte[]> body) {
        this.request = request;
        this.pathVariables = pathVariables;
        this.body = SingletonSupplier.of(body);
    }

    public String path() {
        return request.getRequestURI();
    }

    public Map<String, String> pathVariables() {
        return pathVariables;
    }

    public @Nullable String header(String name) {
        return request.getHeader(name);
    }

    /** Reads the body, within the limits on its size, time and memory. Call it from a route's reader. */
    public byte[] body() {
        return body.get();
    }

    /** curl labels whatever it sends as a form unless told otherwise, so the content counts for more than its type. */
    public boolean isJson() {
        return (body().length > 0 && body()[0] == '{')
                || String.valueOf(header(HttpHeaders.CONTENT_TYPE))
                        .toLowerCase(Locale.ROOT)
                        .contains("json");
    }

    /** Whether the body is a message in JSON or in binary, and not a form or a file. */
    public boolean hasMessage() {
        return isJson() || namesProtobuf("Content-Type");
    }

    /** Whether this header, {@code Content-Type} or {@code Accept}, starts with the type of binary protobuf. */
    boolean namesProtobuf(String header) {
        String type = MediaType.APPLICATION_PROTOBUF_VALUE;
        return String.valueOf(header(header)).regionMatches(true, 0, type, 0, type.length());
    }

    /** Fills an RPC's request from the body, the query and the path's variables, as its route declares. */
    public <Q extends Message> Q read(Rpc<Q, ?> rpc) {
        return RestRequests.read(rpc, this);
    }

    /** The same where the body is a form. Parameters that name no field are ignored. */
    public <Q extends Message> Q readForm(Rpc<Q, ?> rpc) {
        return RestRequests.readForm(rpc, this);
    }

    /** The bearer token and the TLS client certificate. */
    public Credentials credentials() {
        return Credentials.of(header(HttpHeaders.AUTHORIZATION), ClientChain.of(request));
    }

    /** It splits at the last colon: no token holds one, and not every client escapes the one in a name that is a URL. */
    public Optional<Basic> basic() {
        Matcher basic = BASIC.matcher(String.valueOf(header(HttpHeaders.AUTHORIZATION)));
        try {
            String pair = basic.matches() ? new String(Base64.getDecoder().decode(basic.group(1)), UTF_8) : "";
            int colon = pair.lastIndexOf(':');
            return colon < 0
                    ? Optional.empty()
                    : Optional.of(new Basic(pair.substring(0, colon), pair.substring(colon + 1)));
        } catch (IllegalArgumentException notBase64) {
            return Optional.empty();
        }
    }

    /** Decodes a name or a value of a query or a form. */
    public static String urlDecode(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException e) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "a parameter has a % that two hex digits do not follow", e);
        }
    }

    HttpServletRequest request() {
        return request;
    }
}
