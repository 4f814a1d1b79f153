package io.pqtrust.kit.serving;

import io.pqtrust.api.ProblemException;
import io.pqtrust.kit.pipeline.CallMetadata;
import io.pqtrust.kit.pipeline.CallPipeline;
import io.pqtrust.kit.pipeline.Operation;
import java.util.List;
import java.util.function.Function;

/** A method and a path that lead to an operation, through the pipeline. */
public final class HttpRoute {
    private final List<String> methods;
    private final String path;
    private final Operation<?, ?> operation;
    private final Exchange exchange;

    interface Exchange {
        HttpAnswer run(CallPipeline pipeline, CallMetadata metadata, HttpCall http);
    }

    HttpRoute(List<String> methods, String path, Operation<?, ?> operation, Exchange exchange) {
        this.methods = methods;
        this.path = path;
        this.operation = operation;
        this.exchange = exchange;
    }

    /**
     * A route for GET also answers HEAD, and Tomcat leaves the body out.
     *
     * @param path {@code {name}} matches one segment, and {@code {*name}} all the rest
     * @param reader runs once the caller is authorised, and refuses by throwing a {@link ProblemException}
     * @param writer runs once the operation has committed
     */
    public static <Q, R> HttpRoute of(
            String method,
            String path,
            Operation<Q, R> operation,
            Function<HttpCall, Q> reader,
            Function<R, HttpReply> writer) {
        return new HttpRoute(
                methodsOf(method),
                path,
                operation,
                (pipeline, metadata, http) -> writer.apply(pipeline.call(operation, metadata, _ -> reader.apply(http)))
                        .toResponse(http.request()));
    }

    static List<String> methodsOf(String method) {
        return method.equals("GET") ? List.of(method, "HEAD") : List.of(method);
    }

    List<String> methods() {
        return methods;
    }

    String path() {
        return path;
    }

    Operation<?, ?> operation() {
        return operation;
    }

    Exchange exchange() {
        return exchange;
    }
}
