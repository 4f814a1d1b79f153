package io.pqtrust.kit.serving;

import com.google.protobuf.Message;
import io.pqtrust.api.Headers;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.v1.Route;
import io.pqtrust.kit.auth.Credentials;
import io.pqtrust.kit.limit.ClientAddresses;
import io.pqtrust.kit.limit.UploadLimiter;
import io.pqtrust.kit.pipeline.CallMetadata;
import io.pqtrust.kit.pipeline.CallPipeline;
import io.pqtrust.kit.telemetry.RequestTelemetry;
import io.pqtrust.kit.telemetry.Traceparent;
import io.pqtrust.kit.tls.ClientChain;
import jakarta.servlet.http.HttpServletRequest;
import java.net.InetAddress;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpMethod;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.servlet.function.RequestPredicates;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerRequest;
import org.springframework.web.servlet.function.ServerResponse;

/** Serves every {@link Api} over REST, with its OpenAPI document. */
@Configuration(proxyBeanMethods = false)
class RestEndpoint {
    private final CallPipeline dispatcher;
    private final Streams streams;
    private final RequestTelemetry requests;
    private final ClientAddresses addresses;
    private final UploadLimiter uploads;
    private final CachePolicy caching;

    RestEndpoint(
            Streams streams,
            CallPipeline dispatcher,
            RequestTelemetry requests,
            ClientAddresses addresses,
            UploadLimiter uploads,
            Optional<CachePolicy> caching) {
        this.caching = caching.orElse((_, _) -> Optional.empty());
        this.addresses = addresses;
        this.uploads = uploads;
        this.requests = requests;
        this.dispatcher = dispatcher;
        this.streams = streams;
    }

    @Bean
    RouterFunction<ServerResponse> restRoutes(List<Api> apis, @Value("${spring.application.name}") String service) {
        List<Rpc<?, ?>> operations =
                apis.stream().flatMap(api -> api.rpcs().stream()).toList();
        RouterFunctions.Builder routes = RouterFunctions.route();
        for (Rpc<?, ?> operation : operations) {
            Route route = operation.route();
            routes.route(
                    RequestPredicates.methods(
                                    methods(operation).map(HttpMethod::valueOf).toArray(HttpMethod[]::new))
                            .and(RequestPredicates.path(route.getPath())),
                    request -> watch(route, request, () -> serve(operation, request)));
        }
        operations.stream()
                .collect(Collectors.groupingBy(
                        operation -> operation.route().getPath(),
                        Collectors.flatMapping(RestEndpoint::methods, Collectors.joining(", "))))
                .forEach((path, methods) ->
                        routes.route(RequestPredicates.path(path), request -> RestResponses.wrongMethod(methods)));
        SingletonSupplier<byte[]> document = SingletonSupplier.of(() -> new OpenApi(service, operations).print());
        return routes.GET("/v3/api-docs", request -> RestResponses.json(200, document.obtain()))
                .route(
                        RequestPredicates.all(),
                        request -> watch(
                                Route.getDefaultInstance(),
                                request,
                                () -> requests.watch(
                                        RequestTelemetry.UNKNOWN,
                                        RequestTelemetry.Protocol.REST,
                                        null,
                                        Optional::empty,
                                        () -> {
                                            throw new ProblemException(
                                                    ProblemCode.UNKNOWN_ROUTE,
                                                    service + " has no such route; /v3/api-docs lists those it has");
                                        })))
                .build();
    }

    /** What answers GET also answers HEAD, and Tomcat leaves the body out. A stream would never end, so it does not. */
    private static Stream<String> methods(Rpc<?, ?> operation) {
        String method = operation.route().getMethod();
        return method.equals("GET") && !Streams.serves(operation) ? Stream.of(method, "HEAD") : Stream.of(method);
    }

    private ServerResponse watch(Route route, ServerRequest request, Supplier<ServerResponse> answer) {
        try {
            return answer.get();
        } catch (ProblemException problem) {
            return RestResponses.problem(
                    problem, OAuthClient.of(route, request.servletRequest()).isPresent());
        }
    }

    private <Q extends Message, R extends Message> ServerResponse serve(Rpc<Q, R> operation, ServerRequest request) {
        HttpServletRequest http = request.servletRequest();
        var origin = new CallMetadata(
                RequestTelemetry.Protocol.REST,
                addresses.of(peer(http), () -> Collections.list(http.getHeaders(ClientAddresses.FORWARDED_FOR))),
                () -> Credentials.of(OAuthClient.authorization(operation.route(), http), ClientChain.of(http)),
                http.getHeader(Traceparent.HEADER),
                http.getHeader(Headers.IDEMPOTENCY_KEY.name()));
        try (UploadLimiter.Upload upload = uploads.from(origin.address())) {
            Supplier<Q> reader = () -> RestRequests.read(operation, request, RestBodies.read(http, uploads, upload));
            if (Streams.serves(operation)) {
                return EventStream.of(
                        operation,
                        streams.open(
                                operation, origin, () -> Streams.after(reader.get(), http.getHeader("Last-Event-ID"))));
            }
            R answer = dispatcher.call(operation.operation(), origin, _ -> reader.get());
            return caching.of(operation.route(), answer)
                    .map(cacheable -> RestResponses.cacheable(operation.route(), answer, cacheable, request))
                    .orElseGet(() -> RestResponses.of(operation.route(), answer));
        }
    }

    private static InetAddress peer(HttpServletRequest request) {
        // A link-local address ends in its interface.
        return InetAddress.ofLiteral(request.getRemoteAddr().split("%", 2)[0]);
    }
}
