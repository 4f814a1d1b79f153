package io.pqtrust.pki.record;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.record.v1.CertificateRecord;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.x509.Certificate;
import org.junit.jupiter.api.Test;

class RegistrationTest {
    @Test
    void a_new_certificate_is_parsed_once_and_kept_apart_from_those_in_use() {
        CertificateRecord record =
                new TestConsortium().issuer().user("Alice").identity().toProto();

        Certificate judged = Registration.ofNew(record).certificate();

        assertThat(Registration.ofNew(record).certificate()).isSameAs(judged);
        assertThat(Registration.of(record).certificate()).isEqualTo(judged).isNotSameAs(judged);
    }
}
