package io.pqtrust.ca.revocation;

import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import org.springframework.boot.tomcat.TomcatConnectorCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Lets OCSP by GET through. Its base64 has slashes, which some clients escape and others do not. */
@Configuration(proxyBeanMethods = false)
class OcspPaths {
    private static final String PREFIX = "/v1/ocsp/";

    /** Tomcat refuses an escaped slash, and decoding it could lead a request to another route. */
    @Bean
    TomcatConnectorCustomizer escapedSlashes() {
        return connector -> connector.setEncodedSolidusHandling("passthrough");
    }

    /** Turns the base64 into its URL-safe form, which is one segment of a path. */
    @Bean
    Filter ocspAsOneSegment() {
        return (request, response, chain) -> chain.doFilter(
                request instanceof HttpServletRequest http
                                && http.getRequestURI().startsWith(PREFIX)
                        ? respelled(http)
                        : request,
                response);
    }

    private static HttpServletRequest respelled(HttpServletRequest request) {
        String base64 = request.getRequestURI()
                .substring(PREFIX.length())
                .replaceFirst("^/", "")
                .replaceAll("(?i)/|%2f", "_");
        return new HttpServletRequestWrapper(request) {
            @Override
            public String getRequestURI() {
                return base64.isEmpty() ? "/v1/ocsp" : PREFIX + base64;
            }
        };
    }
}
