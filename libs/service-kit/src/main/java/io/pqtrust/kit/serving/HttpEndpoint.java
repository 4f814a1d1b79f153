package io.pqtrust.kit.serving;

import io.pqtrust.api.Headers;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.kit.limit.ClientAddresses;
import io.pqtrust.kit.limit.UploadLimiter;
import io.pqtrust.kit.pipeline.CallMetadata;
import io.pqtrust.kit.pipeline.CallPipeline;
import io.pqtrust.kit.pipeline.Failures;
import io.pqtrust.kit.telemetry.RequestTelemetry;
import io.pqtrust.kit.telemetry.Traceparent;
import jakarta.servlet.http.HttpServletRequest;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpHeaders;
import org.springframework.web.servlet.function.RequestPredicates;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerRequest;
import org.springframework.web.servlet.function.ServerResponse;
import org.springframework.web.util.pattern.PathPatternParser;

/** Serves every {@link HttpProtocol}. Apart from the health probes and metrics, nothing else answers HTTP. */
@Configuration(proxyBeanMethods = false)
class HttpEndpoint {
    private final CallPipeline pipeline;
    private final RequestTelemetry telemetry;
    private final ClientAddresses addresses;
    private final UploadLimiter uploads;

    HttpEndpoint(CallPipeline pipeline, RequestTelemetry telemetry, ClientAddresses addresses, UploadLimiter uploads) {
        this.pipeline = pipeline;
        this.telemetry = telemetry;
        this.addresses = addresses;
        this.uploads = uploads;
    }

    @Bean
    RouteFilter routeFilter(List<HttpProtocol> protocols, RestProtocol rest) {
        List<RouteFilter.Entry> entries = new ArrayList<>();
        Map<String, List<String>> methodsByPath = new LinkedHashMap<>();
        for (HttpProtocol protocol : Stream.concat(protocols.stream(), Stream.of(rest.besides(protocols)))
                .toList()) {
            for (HttpRoute route : protocol.routes()) {
                entries.add(new RouteFilter.Entry(
                        route.methods(),
                        PathPatternParser.defaultInstance.parse(route.path()),
                        (request, variables) -> serve(protocol, route, request, variables)));
                methodsByPath
                        .computeIfAbsent(route.path(), _ -> new ArrayList<>())
                        .addAll(route.methods());
            }
        }
        methodsByPath.forEach((path, methods) -> entries.add(new RouteFilter.Entry(
                List.of(),
                PathPatternParser.defaultInstance.parse(path),
                (request, _) -> wrongMethod(String.join(", ", methods)).toResponse(request))));
        return new RouteFilter(entries);
    }

    /** Spring MVC gets what no route matches. It serves the probes and the metrics, and leaves the rest to this. */
    @Bean
    RouterFunction<ServerResponse> unknownRoutes(@Value("${spring.application.name}") String service) {
        return RouterFunctions.route(
                RequestPredicates.all(),
                request -> ServerResponse.ok().build((servlet, response) -> {
                    unknownRoute(service, request).toResponse(servlet).writeTo(response);
                    return null;
                }));
    }

    private HttpAnswer serve(
            HttpProtocol protocol, HttpRoute route, HttpServletRequest servlet, Map<String, String> pathVariables) {
        String address =
                addresses.of(peer(servlet), () -> Collections.list(servlet.getHeaders(ClientAddresses.FORWARDED_FOR)));
        try (UploadLimiter.Upload upload = uploads.from(address)) {
            var http = new HttpCall(servlet, pathVariables, () -> RestBodies.read(servlet, uploads, upload));
            var metadata = new CallMetadata(
                    RequestTelemetry.Protocol.REST,
                    address,
                    () -> protocol.credentials(http),
                    http.header(Traceparent.HEADER),
                    http.header(Headers.IDEMPOTENCY_KEY.name()));
            try {
                return route.exchange().run(pipeline, metadata, http);
            } catch (RuntimeException failure) {
                return protocol.refuse(http, Failures.toProblem(route.operation(), failure))
                        .toResponse(servlet);
            }
        }
    }

    private static HttpReply wrongMethod(String allowed) {
        return HttpReply.problem(new ProblemException(ProblemCode.METHOD_NOT_ALLOWED, "this route takes " + allowed))
                .setHeader(HttpHeaders.ALLOW, allowed);
    }

    private HttpReply unknownRoute(String service, ServerRequest request) {
        try {
            return telemetry.watch(
                    RequestTelemetry.UNKNOWN,
                    RequestTelemetry.Protocol.REST,
                    request.servletRequest().getHeader(Traceparent.HEADER),
                    RequestTelemetry.Facts.NONE,
                    () -> {
                        throw new ProblemException(
                                ProblemCode.UNKNOWN_ROUTE,
                                service + " has no such route; /v3/api-docs lists those it has");
                    });
        } catch (ProblemException problem) {
            return HttpReply.problem(problem);
        }
    }

    private static InetAddress peer(HttpServletRequest request) {
        // A link-local address ends in its interface.
        return InetAddress.ofLiteral(request.getRemoteAddr().split("%", 2)[0]);
    }
}
