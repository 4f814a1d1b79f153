package io.pqtrust.ca.issuer;

import io.pqtrust.kit.StartupException;
import io.pqtrust.kit.tls.PublicUrls;
import io.pqtrust.pki.x509.Serial;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Where relying parties reach this CA. Certificates carry it for life, so it should be a name that will last. */
@Component
public final class PublicAddress {
    private static final Logger LOG = LoggerFactory.getLogger(PublicAddress.class);
    /** The URL at which others reach this CA. Enrolment codes carry it, and certificates carry it for life. Required. */
    private static final String PUBLIC_URL_SETTING = "pqtrust.ca.public-url";
    /** The base of the CRL and OCSP addresses in certificates, if it is not the public URL. It should be plain HTTP. */
    private static final String STATUS_URL_SETTING = "pqtrust.ca.status-url";

    private final String base;
    private final String status;
    private final URI ocsp;
    private final Map<Serial, URI> crls = new ConcurrentHashMap<>();

    PublicAddress(Environment settings) {
        String publicUrl = settings.getProperty(PUBLIC_URL_SETTING, "");
        String statusUrl = settings.getProperty(STATUS_URL_SETTING, "");
        // Even on loopback: a proxy may stand in front, and the first issuer's certificate outlasts any later move.
        if (publicUrl.isBlank()) {
            throw new StartupException(
                    "PQTRUST_CA_PUBLIC_URL is not set, so the CA has no address to put into certificates and enrolment codes.",
                    "Set it to the URL at which others will reach this CA, like https://ca.example.com.");
        }
        base = PublicUrls.parse("PQTRUST_CA_PUBLIC_URL", publicUrl).toString();
        status = statusUrl.isBlank()
                ? base
                : PublicUrls.parse("PQTRUST_CA_STATUS_URL", statusUrl).toString();
        ocsp = URI.create(status + "/v1/ocsp");
    }

    /** Reads the settings before any bean is made, so that a refusal leaves the database as it is. */
    @Bean
    static BeanFactoryPostProcessor publicAddressCheck(Environment settings) {
        return _ -> {
            if (new PublicAddress(settings).ocsp().getScheme().equalsIgnoreCase("https")) {
                LOG.warn("Certificates will carry https addresses for CRLs and OCSP, which many verifiers do not fetch."
                        + " Set PQTRUST_CA_STATUS_PORT, and PQTRUST_CA_STATUS_URL to the http address of that port.");
            }
        };
    }

    public URI base() {
        return URI.create(base);
    }

    URI crl(IssuerKey issuer) {
        return crls.computeIfAbsent(
                issuer.serial(),
                _ -> URI.create(status + "/v1/issuers/" + issuer.name() + "/crl/" + issuer.generation()));
    }

    URI ocsp() {
        return ocsp;
    }
}
