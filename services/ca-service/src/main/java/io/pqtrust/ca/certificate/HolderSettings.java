package io.pqtrust.ca.certificate;

import io.pqtrust.api.ca.v1.GetCertificateStatusResponse;
import io.pqtrust.ca.issuer.ConsortiumId;
import io.pqtrust.ca.issuer.PublicAddress;
import org.springframework.stereotype.Component;

/** What a holder who has no settings learns together with a certificate's status. */
@Component
record HolderSettings(ConsortiumId consortium, PublicAddress ca, KexAddress kex) {
    GetCertificateStatusResponse.Builder newAnswer() {
        return GetCertificateStatusResponse.newBuilder()
                .setConsortium(consortium.value())
                .setCaUrl(ca.base().toString())
                .setKexUrl(kex.url())
                .setKexAudience(kex.audience());
    }
}
