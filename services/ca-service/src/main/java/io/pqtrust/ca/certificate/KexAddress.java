package io.pqtrust.ca.certificate;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/**
 * Where this CA's users find kex-service, so that one who enrols with no settings can publish prekeys. Either may be empty.
 *
 * @param url where this CA's users find kex-service. Without it, a user who does not know that address cannot finish
 *     enrolling. Set it to {@code none} if your users exchange no keys
 * @param audience the audience of the users' kex-service, if it is not {@code kex-service}
 */
@Component
record KexAddress(
        @Value("${pqtrust.ca.kex-url:}") String url,
        @Value("${pqtrust.ca.kex-audience:}") String audience) {}
