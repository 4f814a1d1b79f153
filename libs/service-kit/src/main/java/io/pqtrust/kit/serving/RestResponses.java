package io.pqtrust.kit.serving;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.UnsafeByteOperations;
import io.pqtrust.api.Json;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Routes;
import io.pqtrust.api.v1.Route;
import io.pqtrust.kit.pipeline.Failures;
import io.pqtrust.kit.queue.RetryLaterException;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.springframework.http.ETag;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.servlet.function.ServerRequest;
import org.springframework.web.servlet.function.ServerResponse;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Writes answers, and problems as in RFC 9457. */
final class RestResponses {
    private static final String REALM = "realm=\"pqtrust\"";

    private RestResponses() {}

    static ServerResponse of(Route route, Message answer) {
        return send(ServerResponse.status(Routes.successStatus(route)), type(route), body(route, answer));
    }

    /** With the headers of RFC 5019, section 6.2, and without the body if the caller has it already. */
    static ServerResponse cacheable(
            Route route, Message answer, CachePolicy.Cacheable cacheable, ServerRequest request) {
        var headers = new HttpHeaders();
        headers.setCacheControl("max-age=%d, public, no-transform, must-revalidate"
                .formatted(cacheable.maxAge().toSeconds()));
        headers.setExpires(cacheable.expires());
        headers.setETag('"' + cacheable.etag() + '"');
        cacheable.lastModified().ifPresent(headers::setLastModified);
        boolean unchanged =
                route.getMethod().equals("GET") && isUnchanged(request.headers().asHttpHeaders(), cacheable);
        // Spring would judge the conditions again, by looser rules, if it saw the validators before the body is
        // written.
        return ServerResponse.status(unchanged ? 304 : Routes.successStatus(route))
                .build((_, response) -> {
                    headers.forEach((name, values) -> response.setHeader(name, values.getFirst()));
                    if (!unchanged) {
                        write(response, type(route), body(route, answer));
                    }
                    return null;
                });
    }

    /** A date must be the very one that was sent: after a clock has gone back, an older answer has a later one. */
    private static boolean isUnchanged(HttpHeaders request, CachePolicy.Cacheable current) {
        List<String> tags = request.getOrEmpty(HttpHeaders.IF_NONE_MATCH);
        if (!tags.isEmpty()) {
            return ETag.parse(String.join(",", tags)).stream()
                    .anyMatch(tag -> tag.isWildcard() || tag.tag().equals(current.etag()));
        }
        return current.oncePerSecond()
                && current.lastModified()
                        .filter(date -> date.toEpochMilli() == request.getIfModifiedSince())
                        .isPresent();
    }

    private static String type(Route route) {
        return route.hasRawResponse() ? route.getRawResponse().getMediaType() : MediaType.APPLICATION_JSON_VALUE;
    }

    private static ByteString body(Route route, Message answer) {
        if (!route.hasRawResponse()) {
            return UnsafeByteOperations.unsafeWrap(Json.print(answer));
        }
        Object content = answer.getField(answer.getDescriptorForType()
                .findFieldByName(route.getRawResponse().getField()));
        return content instanceof ByteString bytes ? bytes : ByteString.copyFromUtf8(content.toString());
    }

    static ServerResponse json(int status, byte[] body) {
        return send(ServerResponse.status(status), MediaType.APPLICATION_JSON_VALUE, body);
    }

    /** An OAuth client that sent HTTP Basic is refused in that scheme, and with the member that RFC 6749 gives it. */
    static ServerResponse problem(ProblemException problem, boolean oauthClient) {
        int status = problem.code().httpStatus();
        ServerResponse.BodyBuilder response = ServerResponse.status(status);
        if (oauthClient && status == 401) {
            return send(
                    response.header(HttpHeaders.WWW_AUTHENTICATE, "Basic " + REALM),
                    MediaType.APPLICATION_PROBLEM_JSON_VALUE,
                    JsonMapper.shared().writeValueAsBytes(members(problem).put("error", "invalid_client")));
        }
        challenge(problem).ifPresent(challenge -> response.header(HttpHeaders.WWW_AUTHENTICATE, challenge));
        RetryLaterException.retryAfter(problem).ifPresent(seconds -> response.header(HttpHeaders.RETRY_AFTER, seconds));
        return problem(response, problem);
    }

    /** RFC 6750 wants one with every refusal of a token, and a parameter in each. */
    private static Optional<String> challenge(ProblemException problem) {
        String bearer = "Bearer " + REALM;
        return switch (problem.code()) {
            case INVALID_TOKEN -> Optional.of(bearer + ", error=\"invalid_token\"");
            case FORBIDDEN -> Optional.of(bearer + ", error=\"insufficient_scope\"");
            default -> problem.code().httpStatus() == 401 ? Optional.of(bearer) : Optional.empty();
        };
    }

    static ServerResponse wrongMethod(String allowed) {
        var problem = new ProblemException(ProblemCode.METHOD_NOT_ALLOWED, "this route takes " + allowed);
        return problem(ServerResponse.status(problem.code().httpStatus()).header(HttpHeaders.ALLOW, allowed), problem);
    }

    private static ServerResponse problem(ServerResponse.BodyBuilder response, ProblemException problem) {
        return send(response, MediaType.APPLICATION_PROBLEM_JSON_VALUE, document(problem));
    }

    static byte[] document(ProblemException problem) {
        return JsonMapper.shared().writeValueAsBytes(members(problem));
    }

    private static ObjectNode members(ProblemException problem) {
        int status = problem.code().httpStatus();
        return JsonMapper.shared()
                .createObjectNode()
                .put("type", "about:blank")
                .put("title", HttpStatus.valueOf(status).getReasonPhrase())
                .put("status", status)
                .put("detail", Failures.detail(problem))
                .put("code", problem.code().text());
    }

    private static ServerResponse send(ServerResponse.BodyBuilder response, String type, byte[] body) {
        return send(response, type, UnsafeByteOperations.unsafeWrap(body));
    }

    private static ServerResponse send(ServerResponse.BodyBuilder response, String type, ByteString body) {
        return response.header(HttpHeaders.CACHE_CONTROL, "no-store").build((_, servletResponse) -> {
            write(servletResponse, type, body);
            return null;
        });
    }

    /** Writes the bytes as they are, whatever the caller said that it accepts, and without a copy of them all. */
    private static void write(HttpServletResponse response, String type, ByteString body) throws IOException {
        response.setHeader("X-Content-Type-Options", "nosniff");
        response.setContentType(type);
        response.setContentLength(body.size());
        body.newInput().transferTo(response.getOutputStream());
    }
}
