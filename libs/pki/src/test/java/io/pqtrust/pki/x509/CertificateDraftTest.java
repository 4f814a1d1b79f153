package io.pqtrust.pki.x509;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Date;
import java.util.Locale;
import java.util.UUID;
import org.bouncycastle.asn1.BERTags;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Time;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Signing writes some DER itself and does not parse the result, so these tests do. */
class CertificateDraftTest {
    private static final PrivateKey KEY = PrivateKey.generate(Catalogue.ML_DSA_44);
    private static final Name NAME = Name.parse("O=Bank A,UID=z+CN=Zoë");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1949-12-31T23:59:59Z",
                "1950-01-01T00:00:00Z",
                "2026-03-04T05:06:07.999Z",
                "2049-12-31T23:59:59Z",
                "2050-01-01T00:00:00Z",
                "9999-12-31T23:59:59Z"
            })
    void a_signed_certificate_is_what_its_bytes_decode_to(Instant time) throws IOException {
        Certificate signed = draft(time).selfSign(KEY);
        Certificate decoded = Certificate.decode(signed.der());

        assertThat(Der.of(Times.of(time))).isEqualTo(new Time(Date.from(time), Locale.ROOT).getEncoded());
        assertThat(decoded.notAfter()).isEqualTo(time.truncatedTo(ChronoUnit.SECONDS));
        assertThat(signed)
                .returns(decoded.serial(), Certificate::serial)
                .returns(decoded.subject(), Certificate::subject)
                .returns(decoded.issuer(), Certificate::issuer)
                .returns(decoded.publicKey(), Certificate::publicKey)
                .returns(decoded.notBefore(), Certificate::notBefore)
                .returns(decoded.notAfter(), Certificate::notAfter)
                .returns(decoded.userId(), Certificate::userId);
        assertThat(signed.isSignedBy(KEY.publicKey())).isTrue();
        assertThat(decoded.isSignedBy(KEY.publicKey())).isTrue();
    }

    @Test
    void a_certificate_that_could_not_be_read_back_is_not_issued() {
        assertThatThrownBy(() -> draft(Instant.parse("+10000-01-01T00:00:00Z")).selfSign(KEY))
                .isInstanceOf(ProblemException.class);
        assertThatThrownBy(() -> draft(Instant.EPOCH)
                        .with(Extension.basicConstraints, true, DERNull.INSTANCE)
                        .selfSign(KEY))
                .isInstanceOf(ProblemException.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 127, 128, 252, 253, 254, 255, 256, 65_535, 65_536, 1 << 24})
    void lengths_are_written_as_bouncy_castle_writes_them(int length) throws IOException {
        byte[] contents = new byte[length];
        Arrays.fill(contents, (byte) 7);
        var expected = new DEROctetString(contents);

        assertThat(Der.tagged(BERTags.OCTET_STRING, contents)).isEqualTo(expected.getEncoded());
        assertThat(Der.of(expected)).isEqualTo(expected.getEncoded());
    }

    private static CertificateDraft draft(Instant time) {
        return CertificateDraft.identity(NAME, KEY.publicKey(), UUID.randomUUID(), time, time);
    }
}
