package io.pqtrust.kit.serving;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.pqtrust.api.Json;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Routes;
import io.pqtrust.api.v1.RawBody;
import io.pqtrust.api.v1.Route;
import io.pqtrust.kit.pipeline.Failures;
import io.pqtrust.kit.queue.RetryLaterException;
import jakarta.servlet.http.HttpServletRequest;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.http.ETag;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.server.ServletServerHttpRequest;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** An HTTP response. No cache may keep it, unless it is {@link #cached}. */
public final class HttpReply {
    public static final String REALM = "realm=\"pqtrust\"";

    private final int status;
    private final String mediaType;
    private final ByteString body;
    private final HttpHeaders headers = new HttpHeaders();
    private Optional<CachePolicy.Cacheable> cacheable = Optional.empty();

    public HttpReply(int status, String mediaType, ByteString body) {
        this.status = status;
        this.mediaType = mediaType;
        this.body = body;
        headers.setCacheControl("no-store");
        headers.set("X-Content-Type-Options", "nosniff");
    }

    /** An RPC's response, as its route declares it: JSON, or one field as the whole body. */
    public static HttpReply of(Route route, Message response) {
        int status = Routes.successStatus(route);
        if (!route.hasRawResponse()) {
            return new HttpReply(status, MediaType.APPLICATION_JSON_VALUE, Json.encode(response));
        }
        RawBody raw = route.getRawResponse();
        Object content = response.getField(response.getDescriptorForType().findFieldByName(raw.getField()));
        return new HttpReply(
                status,
                raw.getMediaType(),
                content instanceof ByteString bytes ? bytes : ByteString.copyFromUtf8(content.toString()));
    }

    static HttpReply protobuf(Route route, Message response) {
        return new HttpReply(
                Routes.successStatus(route), MediaType.APPLICATION_PROTOBUF_VALUE, response.toByteString());
    }

    /** As in RFC 9457. */
    public static HttpReply problem(ProblemException problem) {
        return problem(problem, Map.of());
    }

    /** The same with further members. */
    public static HttpReply problem(ProblemException problem, Map<String, String> members) {
        var reply = new HttpReply(
                problem.problemCode().httpStatus(),
                MediaType.APPLICATION_PROBLEM_JSON_VALUE,
                ByteString.copyFromUtf8(document(problem, members)));
        challenge(problem).ifPresent(challenge -> reply.setHeader(HttpHeaders.WWW_AUTHENTICATE, challenge));
        RetryLaterException.retryAfter(problem).ifPresent(seconds -> reply.setHeader(HttpHeaders.RETRY_AFTER, seconds));
        return reply;
    }

    public HttpReply setHeader(String name, String value) {
        headers.set(name, value);
        return this;
    }

    public HttpReply addHeader(String name, String value) {
        headers.add(name, value);
        return this;
    }

    /** Adds the headers of RFC 5019, section 6.2. A caller who has this response already gets 304. */
    public HttpReply cached(Optional<CachePolicy.Cacheable> policy) {
        cacheable = policy;
        policy.ifPresent(cache -> {
            headers.setCacheControl("max-age=%d, public, no-transform, must-revalidate"
                    .formatted(cache.maxAge().toSeconds()));
            headers.setExpires(cache.expires());
            headers.setETag('"' + cache.etag() + '"');
            cache.lastModified().ifPresent(headers::setLastModified);
        });
        return this;
    }

    /** Writes the bytes as they are, whatever the caller said that it accepts, and without a copy of them all. */
    HttpAnswer toResponse(HttpServletRequest request) {
        boolean unchanged = !request.getMethod().equals("POST")
                && cacheable
                        .filter(current -> isUnchanged(new ServletServerHttpRequest(request).getHeaders(), current))
                        .isPresent();
        return response -> {
            response.setStatus(unchanged ? 304 : status);
            headers.forEach((name, values) -> values.forEach(value -> response.addHeader(name, value)));
            if (!unchanged) {
                response.setContentType(mediaType);
                response.setContentLength(body.size());
                for (ByteBuffer piece : body.asReadOnlyByteBufferList()) {
                    response.getOutputStream().write(piece);
                }
            }
        };
    }

    static String document(ProblemException problem, Map<String, String> members) {
        int status = problem.problemCode().httpStatus();
        ObjectNode document = JsonMapper.shared()
                .createObjectNode()
                .put("type", "about:blank")
                .put("title", HttpStatus.valueOf(status).getReasonPhrase())
                .put("status", status)
                .put("detail", Failures.detail(problem))
                .put("code", problem.code());
        members.forEach(document::put);
        return JsonMapper.shared().writeValueAsString(document);
    }

    /** A date must be the very one that was sent: after a clock has gone back, an older response has a later one. */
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

    /** RFC 6750 wants one with every refusal of a token, and a parameter in each. */
    private static Optional<String> challenge(ProblemException problem) {
        String bearer = "Bearer " + REALM;
        return switch (problem.problemCode()) {
            case INVALID_TOKEN -> Optional.of(bearer + ", error=\"invalid_token\"");
            case FORBIDDEN -> Optional.of(bearer + ", error=\"insufficient_scope\"");
            default -> problem.problemCode().httpStatus() == 401 ? Optional.of(bearer) : Optional.empty();
        };
    }
}
