package io.pqtrust.ca.issuer;

import io.pqtrust.kit.StartupException;
import java.net.InetAddress;
import java.net.URI;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/** Where relying parties reach this CA. Certificates carry it for life, so it should be a name that will last. */
@Component
public final class PublicAddress {
    private static final Logger LOG = LoggerFactory.getLogger(PublicAddress.class);

    private final String base;
    private final String status;

    PublicAddress(
            @Value("${pqtrust.ca.public-url:}") String publicUrl,
            @Value("${pqtrust.ca.status-url:}") String statusUrl,
            @Value("${pqtrust.server.tls.certificate:}") String tlsCertificate,
            @Value("${server.address}") InetAddress bound,
            @Value("${server.port}") int port) {
        String own = (tlsCertificate.isBlank() ? "http" : "https") + "://127.0.0.1:" + port;
        base = checked("PQTRUST_CA_PUBLIC_URL", publicUrl.isBlank() ? own : publicUrl);
        status = checked("PQTRUST_CA_STATUS_URL", statusUrl.isBlank() ? base : statusUrl);
        if (publicUrl.isBlank() && !bound.isLoopbackAddress()) {
            LOG.warn("PQTRUST_CA_PUBLIC_URL is not set, so certificates and enrolment codes will point to {}", base);
        }
    }

    public URI base() {
        return URI.create(base);
    }

    URI crl(Issuer issuer) {
        return URI.create(status + "/v1/issuers/" + issuer.name() + "/crl/" + issuer.generation());
    }

    URI ocsp() {
        return URI.create(status + "/v1/ocsp");
    }

    private static String checked(String setting, String url) {
        String trimmed = url.strip().replaceAll("/+$", "");
        if (!trimmed.matches(
                "https?://([A-Za-z0-9.-]{1,253}|\\[[0-9A-Fa-f:]+])(:[0-9]{1,5})?(/[A-Za-z0-9._~/-]{1,200})?")) {
            throw new StartupException(
                    setting + " is not an http or https URL without a query.", "Set it like https://ca.example.com.");
        }
        return trimmed;
    }
}
