package io.pqtrust.ca.revocation;

import io.pqtrust.kit.connections.EvictingHttpProtocol;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.net.InetAddress;
import java.util.regex.Pattern;
import org.apache.catalina.Engine;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.coyote.http11.AbstractHttp11Protocol;
import org.apache.tomcat.util.threads.VirtualThreadExecutor;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.stereotype.Component;

/**
 * An optional second HTTP port that serves only CRLs, OCSP and CA certificates. It has no TLS, since many verifiers fetch
 * those only over plain HTTP, so no route that takes a token is reachable there.
 */
@Component
final class StatusPort implements WebServerFactoryCustomizer<TomcatServletWebServerFactory> {
    private static final Pattern SERVED =
            Pattern.compile("/v1/ocsp(/.*)?|/v1/issuers/[a-z0-9-]+/(crl(/[0-9]+)?|certificate|cross-certificates)");

    private static final int OFF = 0;

    private final int port;
    private final InetAddress address;

    /** @param port a plain HTTP port that serves only CRLs, OCSP and CA certificates; 0 for none */
    StatusPort(@Value("${pqtrust.ca.status-port:0}") int port, @Value("${server.address}") InetAddress address) {
        this.port = port;
        this.address = address;
    }

    @Override
    public void customize(TomcatServletWebServerFactory server) {
        if (port == OFF) {
            return;
        }
        // By the time of the context, the factory has every setting of the REST port.
        server.addContextCustomizers(context -> {
            Connector connector = plainConnector(server);
            ((Engine) context.getParent().getParent()).getService().addConnector(connector);
            context.getPipeline().addValve(new StatusRoutesOnly(connector));
        });
    }

    /** Has the REST port's limits, and a quarter as many connections. */
    private Connector plainConnector(TomcatServletWebServerFactory server) {
        var connector = new Connector(new EvictingHttpProtocol());
        server.getConnectorCustomizers().forEach(customizer -> customizer.customize(connector));
        connector.setPort(port);
        connector.setScheme("http");
        connector.setSecure(false);
        // As for the REST port, which listens only once the service has started.
        connector.setProperty("bindOnInit", "false");
        var http = (AbstractHttp11Protocol<?>) connector.getProtocolHandler();
        http.setAddress(address);
        http.setSSLEnabled(false);
        http.setMaxConnections(Math.ceilDiv(http.getMaxConnections(), 4));
        http.setExecutor(new VirtualThreadExecutor("status-"));
        return connector;
    }

    private static final class StatusRoutesOnly extends ValveBase {
        private final Connector connector;

        StatusRoutesOnly(Connector connector) {
            super(/* asyncSupported= */ true);
            this.connector = connector;
        }

        @Override
        public void invoke(Request request, Response response) throws IOException, ServletException {
            if (request.getConnector().equals(connector)
                    && !SERVED.matcher(request.getRequestURI()).matches()) {
                response.sendError(Response.SC_NOT_FOUND);
            } else {
                getNext().invoke(request, response);
            }
        }
    }
}
