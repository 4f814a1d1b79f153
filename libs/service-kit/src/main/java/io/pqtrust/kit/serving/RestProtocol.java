package io.pqtrust.kit.serving;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.pqtrust.api.v1.Access;
import io.pqtrust.api.v1.Route;
import io.pqtrust.kit.pipeline.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;

/** Serves every RPC that no other protocol does, at the route that it declares, and the OpenAPI document of them all. */
@Component
public final class RestProtocol {
    /** The id of the operation that gives the document. */
    public static final String OPEN_API = "rest/GetOpenApiDocument";

    private final List<Rpc<?, ?>> rpcs;
    private final Streams streams;
    private final CachePolicy caching;
    private final Supplier<ByteString> document;

    RestProtocol(
            List<Api> apis,
            Streams streams,
            Optional<CachePolicy> caching,
            @Value("${spring.application.name}") String service) {
        rpcs = apis.stream().flatMap(api -> api.rpcs().stream()).toList();
        this.streams = streams;
        this.caching = caching.orElse((_, _) -> Optional.empty());
        document = SingletonSupplier.of(() -> ByteString.copyFrom(new OpenApi(service, rpcs).print()));
    }

    HttpProtocol besides(List<HttpProtocol> others) {
        Set<String> taken = others.stream()
                .flatMap(other -> other.routes().stream())
                .map(route -> route.operation().id())
                .collect(Collectors.toSet());
        List<HttpRoute> routes = new ArrayList<>();
        for (Rpc<?, ?> rpc : rpcs) {
            if (!taken.contains(rpc.operation().id())) {
                routes.add(Streams.serves(rpc) ? stream(rpc) : unary(rpc));
            }
        }
        Operation<String, ByteString> openApi =
                Operation.of(OPEN_API, List.of(Access.ACCESS_ANYONE), Operation.Commit.NONE, (_, _) -> document.get());
        routes.add(HttpRoute.of(
                "GET",
                "/v3/api-docs",
                openApi,
                HttpCall::path,
                json -> new HttpReply(200, MediaType.APPLICATION_JSON_VALUE, json)));
        return () -> routes;
    }

    private <Q extends Message, R extends Message> HttpRoute unary(Rpc<Q, R> rpc) {
        Route route = rpc.route();
        return new HttpRoute(
                HttpRoute.methodsOf(route.getMethod()),
                route.getPath(),
                rpc.operation(),
                (pipeline, metadata, http) -> {
                    R response = pipeline.call(rpc.operation(), metadata, _ -> http.read(rpc));
                    HttpReply reply = !route.hasRawResponse() && http.namesProtobuf(HttpHeaders.ACCEPT)
                            ? HttpReply.protobuf(route, response)
                            : HttpReply.of(route, response).cached(caching.of(route, response));
                    return reply.toResponse(http.request());
                });
    }

    /** It does not answer HEAD, since it would never end. */
    private <Q extends Message, R extends Message> HttpRoute stream(Rpc<Q, R> rpc) {
        return new HttpRoute(
                List.of(rpc.route().getMethod()),
                rpc.route().getPath(),
                rpc.operation(),
                (_, metadata, http) -> EventStream.of(
                        rpc,
                        streams.open(
                                rpc, metadata, () -> Streams.after(http.read(rpc), http.header("Last-Event-ID")))));
    }
}
