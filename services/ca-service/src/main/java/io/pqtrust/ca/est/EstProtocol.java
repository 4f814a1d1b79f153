package io.pqtrust.ca.est;

import com.google.protobuf.Message;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.EstCertificates;
import io.pqtrust.api.ca.v1.EstServiceGrpc;
import io.pqtrust.api.v1.Route;
import io.pqtrust.kit.auth.Credentials;
import io.pqtrust.kit.serving.CachePolicy;
import io.pqtrust.kit.serving.HttpCall;
import io.pqtrust.kit.serving.HttpProtocol;
import io.pqtrust.kit.serving.HttpReply;
import io.pqtrust.kit.serving.HttpRoute;
import io.pqtrust.kit.serving.Rpc;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** EST over HTTP (RFC 7030 and 8951): a label in the path, a token or a code as the password of HTTP Basic, and base64. */
@Component
final class EstProtocol implements HttpProtocol {
    private static final String BASE = "/.well-known/est/";
    private static final String ENROLL = "simpleenroll";

    private final EstApi api;
    private final CachePolicy caching;

    EstProtocol(EstApi api, CachePolicy caching) {
        this.api = api;
        this.caching = caching;
    }

    @Override
    public List<HttpRoute> routes() {
        return Stream.of(BASE, BASE + "{label}/")
                .flatMap(base -> Stream.of(
                        route(base + "cacerts", api.rpc(EstServiceGrpc.getGetCaCertsMethod())),
                        route(base + ENROLL, api.rpc(EstServiceGrpc.getSimpleEnrollMethod())),
                        route(base + "simplereenroll", api.rpc(EstServiceGrpc.getSimpleReenrollMethod()))))
                .toList();
    }

    /** The user's name is not used, since a token or a code already says whose it is. */
    @Override
    public Credentials credentials(HttpCall http) {
        return http.basic()
                .map(basic -> http.credentials().withToken(basic.password().strip()))
                .orElseGet(http::credentials);
    }

    /** Many clients send their password only once they are asked for it. */
    @Override
    public HttpReply refuse(HttpCall http, ProblemException problem) {
        HttpReply reply = HttpReply.problem(problem);
        return problem.problemCode().httpStatus() == 401 && http.path().endsWith(ENROLL)
                ? reply.addHeader("WWW-Authenticate", "Basic " + HttpReply.REALM)
                : reply;
    }

    private <Q extends Message> HttpRoute route(String path, Rpc<Q, EstCertificates> rpc) {
        return HttpRoute.of(
                rpc.route().getMethod(),
                path,
                rpc.operation(),
                http -> http.read(rpc),
                issued -> reply(rpc.route(), issued));
    }

    private HttpReply reply(Route route, EstCertificates certificates) {
        // RFC 8951 has clients ignore this header, but older ones insist on it.
        HttpReply reply = HttpReply.of(route, certificates)
                .setHeader("Content-Transfer-Encoding", "base64")
                .cached(caching.of(route, certificates));
        certificates.getWarningsList().forEach(warning -> reply.addHeader("Warning", "299 - " + quoted(warning)));
        return reply;
    }

    /** A header holds only printable ASCII. */
    private static String quoted(String text) {
        return '"' + text.replaceAll("[^\\x20-\\x7e]", "?").replaceAll("[\"\\\\]", "\\\\$0") + '"';
    }
}
