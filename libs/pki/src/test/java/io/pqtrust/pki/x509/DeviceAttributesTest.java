package io.pqtrust.pki.x509;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import java.util.Optional;
import java.util.UUID;
import org.bouncycastle.asn1.DERPrintableString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.DERSet;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.Attribute;
import org.bouncycastle.asn1.x509.Extension;
import org.junit.jupiter.api.Test;

class DeviceAttributesTest {
    private final TestAuthority ca = new TestConsortium().root();
    private final TestUser user = ca.user("Alice");
    private final Certificate first = user.identity().certificate();
    private final UUID id = UUID.randomUUID();

    @Test
    void a_kem_certificate_has_its_identitys_device_id_and_not_its_inviter() {
        Certificate invited = issue(identity().invited(id, first.serial()));
        Certificate kem = issue(kem(invited));

        assertThat(first.deviceId()).isEmpty();
        assertThat(invited.deviceId()).contains(id);
        assertThat(invited.inviter()).contains(first.serial());
        assertThat(kem.deviceId()).contains(id);
        assertThat(kem.inviter()).isEmpty();
        assertThat(kem.isBoundTo(invited)).isTrue();
    }

    @Test
    void a_kem_certificate_that_names_another_device_is_not_bound() {
        assertThat(issue(kem(first).onDevice(Optional.of(id))).isBoundTo(first)).isFalse();
    }

    @Test
    void other_directory_attributes_are_no_device_id() {
        var other = new Attribute(BCStyle.PSEUDONYM, new DERSet(new DERPrintableString("urn:uuid:" + id)));

        assertThat(issue(identity().with(Extension.subjectDirectoryAttributes, false, new DERSequence(other)))
                        .deviceId())
                .isEmpty();
    }

    private CertificateDraft identity() {
        return CertificateDraft.identity(
                first.subject(), first.publicKey(), first.userId().orElseThrow(), first.notBefore(), first.notAfter());
    }

    private CertificateDraft kem(Certificate identity) {
        return CertificateDraft.kem(identity, user.kemKey().publicKey(), first.notBefore(), first.notAfter());
    }

    private Certificate issue(CertificateDraft draft) {
        return Certificate.decode(ca.issue(draft).certificate().der());
    }
}
