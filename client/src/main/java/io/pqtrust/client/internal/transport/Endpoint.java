package io.pqtrust.client.internal.transport;

import io.pqtrust.client.Protocol;
import io.pqtrust.client.Service;
import io.pqtrust.client.SettingsException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.regex.Pattern;

/** Where a service listens. */
public record Endpoint(Service service, URI uri) {
    private static final int HIGHEST_PORT = 65_535;

    /** Judged by its spelling, because what a name resolves to can change between the check and the call. */
    private static final Pattern LOOPBACK = Pattern.compile(
            "localhost|127(\\.(25[0-5]|2[0-4]\\d|1?\\d?\\d)){3}|\\[(::|(0:){7})1]", Pattern.CASE_INSENSITIVE);

    private static final Pattern CLUSTER =
            Pattern.compile("[\\w-]+(\\.[\\w-]+\\.svc(\\.cluster\\.local)?)?", Pattern.CASE_INSENSITIVE);

    /** Reads an http or https URL. For gRPC, {@code host:port} stands for {@code http://host:port}. */
    public static Endpoint parse(Service service, Protocol protocol, String address) {
        return parse(service, protocol, address, service.variable(protocol));
    }

    public static Endpoint parse(Service service, Protocol protocol, String address, String variable) {
        String text = address.strip().replaceAll("/+$", "");
        boolean grpc = protocol == Protocol.GRPC;
        try {
            URI uri = new URI(grpc && !text.contains("://") ? "http://" + text : text);
            if (String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT).matches("https?")
                    && uri.getHost() != null
                    && uri.getPort() <= HIGHEST_PORT
                    && uri.getUserInfo() == null
                    && uri.getQuery() == null
                    && uri.getFragment() == null
                    && !(grpc && (uri.getPort() < 0 || !uri.getPath().isEmpty()))) {
                return new Endpoint(service, uri);
            }
        } catch (URISyntaxException e) {
            // Reported below, without quoting the address, which may hold a password.
        }
        throw new SettingsException("the address of %s (%s) must look like %s"
                .formatted(service, variable, grpc ? "host:port, or https://host:port for TLS" : "https://host:port"));
    }

    boolean usesTls() {
        return uri.getScheme().equalsIgnoreCase("https");
    }

    /** Whether no network would see what is sent. */
    public boolean isConfidential() {
        return usesTls() || isLoopback();
    }

    /** Whether the same spelling may mean another service elsewhere: loopback, or a name inside a cluster. */
    boolean isLocal() {
        return isLoopback() || CLUSTER.matcher(uri.getHost()).matches();
    }

    private boolean isLoopback() {
        return LOOPBACK.matcher(uri.getHost()).matches();
    }

    @Override
    public String toString() {
        return service + " at " + uri;
    }
}
