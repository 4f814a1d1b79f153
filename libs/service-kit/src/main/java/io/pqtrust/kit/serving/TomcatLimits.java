package io.pqtrust.kit.serving;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.kit.connections.EvictingHttpProtocol;
import io.pqtrust.kit.limit.LimitSettings;
import io.pqtrust.kit.limit.UploadLimiter;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.io.Writer;
import java.util.Map;
import org.apache.catalina.Valve;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.core.StandardHost;
import org.apache.catalina.valves.ErrorReportValve;
import org.apache.catalina.valves.ValveBase;
import org.apache.coyote.http11.AbstractHttp11Protocol;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;

/** Gives Tomcat the limits that only it can keep, and has it refuse with a problem where it would send a page. */
@Component
final class TomcatLimits implements WebServerFactoryCustomizer<TomcatServletWebServerFactory> {
    private static final int MAX_HEADERS = 100;

    /** A client that is still sending when the connection closes never reads why it was refused. */
    private static final int DISCARDED_BYTES = 64 << 20;

    private final LimitSettings settings;
    private final UploadLimiter uploads;

    TomcatLimits(LimitSettings settings, UploadLimiter uploads) {
        this.settings = settings;
        this.uploads = uploads;
    }

    @Override
    public void customize(TomcatServletWebServerFactory server) {
        EvictingHttpProtocol.install(server, settings.connections());
        server.addConnectorCustomizers(this::limit);
        server.addContextCustomizers(context -> {
            var host = (StandardHost) context.getParent();
            for (Valve valve : host.getPipeline().getValves()) {
                if (valve instanceof ErrorReportValve) {
                    host.getPipeline().removeValve(valve);
                }
            }
            // Or else Tomcat adds its own as it starts.
            host.setErrorReportValveClass("");
            host.getPipeline().addValve(new ProblemReport());
            host.getPipeline().addValve(new KeepAliveLimit());
        });
    }

    private void limit(Connector connector) {
        var http = (AbstractHttp11Protocol<?>) connector.getProtocolHandler();
        http.setMaxHttpRequestHeaderSize(LimitSettings.MAX_HEADER_BYTES);
        http.setMaxHeaderCount(MAX_HEADERS);
        http.setConnectionTimeout(Math.toIntExact(settings.bodyTime().toMillis()));
        http.setMaxSwallowSize(DISCARDED_BYTES);
        // A client that asks first is then refused before it has sent its body.
        http.setContinueResponseTiming("onRead");
    }

    /** Tomcat's own messages quote the request, which may hold a token, so they are only told apart. */
    private ProblemException problem(int status, @Nullable Object cause) {
        String message = cause instanceof Throwable failure ? String.valueOf(failure.getMessage()) : "";
        if (message.contains("header is too large") || message.contains("allowed number of headers")) {
            return new ProblemException(
                    ProblemCode.HEADERS_TOO_LARGE,
                    "a request may have %s headers, and with its URL they may have %s bytes"
                            .formatted(MAX_HEADERS, LimitSettings.MAX_HEADER_BYTES));
        }
        return switch (status) {
            case 404 -> new ProblemException(ProblemCode.UNKNOWN_ROUTE, "there is no such route");
            case 405 -> new ProblemException(ProblemCode.METHOD_NOT_ALLOWED, "no route takes this method");
            case 408 -> uploads.tooSlow();
            case 500 -> new ProblemException(ProblemCode.INTERNAL, "the service failed; its log has the cause");
            case 503 -> new ProblemException(ProblemCode.UNAVAILABLE, "the service is stopping; try again");
            default ->
                new ProblemException(
                        ProblemCode.INVALID_REQUEST,
                        "the request is not HTTP/1.1 that this service reads; check its method, the escapes in its"
                                + " URL, its headers and its body's length");
        };
    }

    /**
     * Turns keep-alive off near the connection limit, since a new connection would have to wait for an idle one to
     * close.
     */
    private static final class KeepAliveLimit extends ValveBase {
        @Override
        public void invoke(Request request, Response response) throws IOException, ServletException {
            var http = (AbstractHttp11Protocol<?>) request.getConnector().getProtocolHandler();
            if (http.getConnectionCount() > http.getMaxConnections() * 3L / 4) {
                response.setHeader(HttpHeaders.CONNECTION, "close");
            }
            getNext().invoke(request, response);
        }
    }

    private final class ProblemReport extends ErrorReportValve {
        @Override
        protected void report(Request request, Response response, @Nullable Throwable failure) {
            if (response.getStatus() < 400 || response.getContentWritten() > 0 || !response.setErrorReported()) {
                return;
            }
            ProblemException problem =
                    problem(response.getStatus(), request.getAttribute(RequestDispatcher.ERROR_EXCEPTION));
            response.setStatus(problem.problemCode().httpStatus());
            response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
            try {
                Writer body = response.getReporter();
                if (body != null) {
                    body.write(HttpReply.document(problem, Map.of()));
                    response.finishResponse();
                }
            } catch (IOException | IllegalStateException clientHasGone) {
                // Nobody is left to tell.
            }
        }
    }
}
