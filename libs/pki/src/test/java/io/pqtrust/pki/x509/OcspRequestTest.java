package io.pqtrust.pki.x509;

import static io.pqtrust.api.ProblemCode.MALFORMED_FILE;
import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.ocsp.CertID;
import org.bouncycastle.asn1.ocsp.OCSPObjectIdentifiers;
import org.bouncycastle.asn1.ocsp.OCSPRequest;
import org.bouncycastle.asn1.ocsp.Request;
import org.bouncycastle.asn1.ocsp.TBSRequest;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OcspRequestTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 32, 127, 128})
    void a_nonce_of_1_to_128_bytes_is_kept_wrapped_or_bare(int bytes) {
        for (Extensions nonce : nonces(bytes)) {
            assertThat(OcspRequest.decode(request(32, null, nonce)).nonce())
                    .isEqualTo(nonce.getExtension(OCSPObjectIdentifiers.id_pkix_ocsp_nonce));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 129})
    void any_other_nonce_is_malformed(int bytes) {
        for (Extensions nonce : nonces(bytes)) {
            assertRefused(MALFORMED_FILE, "1 to 128 bytes", () -> OcspRequest.decode(request(32, null, nonce)));
        }
    }

    @Test
    void an_unknown_extension_is_ignored_unless_it_is_critical() {
        var plain =
                new Extensions(new Extension(OCSPObjectIdentifiers.id_pkix_ocsp_service_locator, false, new byte[2]));
        var critical =
                new Extensions(new Extension(OCSPObjectIdentifiers.id_pkix_ocsp_service_locator, true, new byte[2]));

        assertThat(OcspRequest.decode(request(32, plain, plain)).questions()).hasSize(1);
        assertRefused(MALFORMED_FILE, "critical extension", () -> OcspRequest.decode(request(32, critical, null)));
        assertRefused(MALFORMED_FILE, "critical extension", () -> OcspRequest.decode(request(32, null, critical)));
    }

    @Test
    void a_caller_cannot_have_long_bytes_of_its_choice_signed_as_a_hash() {
        assertThat(OcspRequest.decode(request(64, null, null)).questions()).hasSize(1);
        assertRefused(MALFORMED_FILE, "more than 256 bytes", () -> OcspRequest.decode(request(128, null, null)));
        assertRefused(MALFORMED_FILE, "more than 65536 bytes", () -> OcspRequest.decode(request(1 << 15, null, null)));
    }

    private static Extensions[] nonces(int bytes) {
        return new Extensions[] {
            new Extensions(new Extension(OCSPObjectIdentifiers.id_pkix_ocsp_nonce, false, new byte[bytes])),
            new Extensions(new Extension(
                    OCSPObjectIdentifiers.id_pkix_ocsp_nonce, true, Der.of(new DEROctetString(new byte[bytes]))))
        };
    }

    private static byte[] request(int hashBytes, Extensions single, Extensions whole) {
        var hash = new DEROctetString(new byte[hashBytes]);
        var id = new CertID(new AlgorithmIdentifier(NISTObjectIdentifiers.id_sha256), hash, hash, new ASN1Integer(1));
        return Der.of(new OCSPRequest(new TBSRequest(null, new DERSequence(new Request(id, single)), whole), null));
    }
}
