package io.pqtrust.kex.login;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.kex.v1.IntrospectTokenRequest;
import io.pqtrust.api.kex.v1.Introspection;
import io.pqtrust.api.kex.v1.LoginServiceGrpc;
import io.pqtrust.api.v1.Route;
import io.pqtrust.kit.auth.Credentials;
import io.pqtrust.kit.serving.HttpCall;
import io.pqtrust.kit.serving.HttpProtocol;
import io.pqtrust.kit.serving.HttpReply;
import io.pqtrust.kit.serving.HttpRoute;
import io.pqtrust.kit.serving.Rpc;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Token introspection for OAuth 2.0 clients (RFC 7662). A client's id is its audience, and its secret is a token. */
@Component
final class IntrospectionProtocol implements HttpProtocol {
    private final Rpc<IntrospectTokenRequest, Introspection> rpc;

    IntrospectionProtocol(LoginApi api) {
        rpc = api.rpc(LoginServiceGrpc.getIntrospectTokenMethod());
    }

    @Override
    public List<HttpRoute> routes() {
        Route route = rpc.route();
        return List.of(HttpRoute.of(
                route.getMethod(),
                route.getPath(),
                rpc.operation(),
                this::read,
                answer -> HttpReply.of(route, answer)));
    }

    /** RFC 6749 has the secret form-encoded, but not every client does that. A token may hold a plus, and never a space. */
    @Override
    public Credentials credentials(HttpCall http) {
        return http.basic()
                .map(client -> http.credentials()
                        .withToken(HttpCall.urlDecode(client.password().replace("+", "%2B"))
                                .strip()))
                .orElseGet(http::credentials);
    }

    /** A client that sent HTTP Basic is refused in that scheme, and with the member that RFC 6749 gives it. */
    @Override
    public HttpReply refuse(HttpCall http, ProblemException problem) {
        return problem.problemCode().httpStatus() == 401 && http.basic().isPresent()
                ? HttpReply.problem(problem, Map.of("error", "invalid_client"))
                        .setHeader("WWW-Authenticate", "Basic " + HttpReply.REALM)
                : HttpReply.problem(problem);
    }

    private IntrospectTokenRequest read(HttpCall http) {
        IntrospectTokenRequest request = http.hasMessage() ? http.read(rpc) : http.readForm(rpc);
        if (request.getToken().isEmpty()) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST, "the field token is missing or empty; send token=...");
        }
        return http.basic()
                .map(client -> request.toBuilder()
                        .setClientId(HttpCall.urlDecode(client.user()))
                        .build())
                .orElse(request);
    }
}
