package io.pqtrust.kit.serving;

import io.pqtrust.api.ProblemException;
import io.pqtrust.kit.auth.Credentials;
import java.util.List;

/**
 * A protocol over HTTP. It parses its requests and renders its responses and errors, and the pipeline does the rest. Each
 * such bean is served. An RPC whose operation has a route here is served over HTTP by this protocol alone.
 */
public interface HttpProtocol {
    List<HttpRoute> routes();

    /** By default a bearer token and the TLS client certificate. */
    default Credentials credentials(HttpCall http) {
        return http.credentials();
    }

    /** Renders any refusal or failure of a call on one of the routes. By default as in RFC 9457. */
    default HttpReply refuse(HttpCall http, ProblemException problem) {
        return HttpReply.problem(problem);
    }
}
