package io.pqtrust.pki.cms;

import static io.pqtrust.pki.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.Usage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.Function;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSet;
import org.bouncycastle.asn1.cms.Attribute;
import org.bouncycastle.asn1.cms.AuthEnvelopedData;
import org.bouncycastle.asn1.cms.CMSAttributes;
import org.bouncycastle.asn1.cms.CMSObjectIdentifiers;
import org.bouncycastle.asn1.cms.ContentInfo;
import org.bouncycastle.asn1.cms.EncryptedContentInfo;
import org.bouncycastle.asn1.cms.GCMParameters;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CmsTest {
    private static final TestConsortium CONSORTIUM = new TestConsortium();
    private static final TestUser BOB = CONSORTIUM.user("Bob");
    private static final byte[] CONTENT = content(100);

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 16, 127, 128, 65_535, 65_536, 200_001})
    void any_size_comes_back_from_der_and_from_ber(int size) throws IOException {
        byte[] content = content(size);
        byte[] der = seal(content, true);
        byte[] ber = seal(content, false);

        assertThat(ASN1Primitive.fromByteArray(der).getEncoded(ASN1Encoding.DER))
                .isEqualTo(der);
        assertThat(ber).startsWith(0x30, 0x80);
        assertThat(AuthEnvelopedData.getInstance(ContentInfo.getInstance(ber).getContent())
                        .getAuthEncryptedContentInfo()
                        .getEncryptedContent()
                        .getOctets())
                .hasSize(size);
        assertThat(open(der, BOB)).isEqualTo(content);
        assertThat(open(ber, BOB)).isEqualTo(content);
    }

    @Test
    void recipients_with_different_kems_each_open_it_and_nobody_else() throws IOException {
        Map<Certificate, PrivateKey> keys = new HashMap<>();
        for (String name : List.of("ML-KEM-512", "ML-KEM-1024", "X-Wing")) {
            PrivateKey key = PrivateKey.generate(Catalogue.named(name));
            Certificate owner = BOB.identity().certificate();
            keys.put(
                    BOB.issuer()
                            .issue(CertificateDraft.kem(owner, key.publicKey(), owner.notBefore(), owner.notAfter()))
                            .certificate(),
                    key);
        }
        var sealed = new ByteArrayOutputStream();
        CmsWriter.seal(new ByteArrayInputStream(CONTENT), OptionalLong.empty(), List.copyOf(keys.keySet()), sealed);

        for (Certificate own : keys.keySet()) {
            assertThat(open(sealed.toByteArray(), Map.of(own, keys.get(own)))).isEqualTo(CONTENT);
        }
        assertRefused(
                ProblemCode.NOT_A_PARTY, BOB.kem().certificate().serialText(), () -> open(sealed.toByteArray(), BOB));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void a_change_to_any_byte_and_a_cut_at_any_byte_are_refused(boolean der) throws IOException {
        byte[] sealed = seal(CONTENT, der);

        for (int at = 0; at < sealed.length; at++) {
            byte[] changed = sealed.clone();
            changed[at] ^= 0x40;
            byte[] cut = Arrays.copyOf(sealed, at);
            assertThatThrownBy(() -> open(changed, BOB), "a change at %d", at).isInstanceOf(ProblemException.class);
            assertThatThrownBy(() -> open(cut, BOB), "a cut at %d", at).isInstanceOf(ProblemException.class);
        }
        assertRefused(
                ProblemCode.MALFORMED_FILE,
                "follows its end",
                () -> open(org.bouncycastle.util.Arrays.concatenate(sealed, sealed), BOB));
    }

    @Test
    void text_forms_give_the_same_content() throws IOException {
        byte[] content = content(100_000);
        byte[] sealed = seal(content, true);
        String lines = Base64.getMimeEncoder().encodeToString(sealed);
        String pem = "-----BEGIN CMS-----\r\n" + lines + "\r\n-----END CMS-----\r\n";

        for (byte[] saved : List.of(
                pem.getBytes(UTF_8),
                pem.getBytes(UTF_16),
                ("\ufeff" + pem).getBytes(UTF_16LE),
                ("MIME-Version: 1.0\nContent-Transfer-Encoding: base64\n\n" + lines + "\n\n").getBytes(UTF_8),
                ("\ufeff" + Base64.getEncoder().encodeToString(sealed)).getBytes(UTF_8))) {
            assertThat(open(saved, BOB)).isEqualTo(content);
        }
    }

    @Test
    void authenticated_attributes_are_checked_although_they_follow_the_content() throws Exception {
        Secret key = Secret.random();
        var attributes = new DERSet(new Attribute(CMSAttributes.contentType, new DERSet(CMSObjectIdentifiers.data)));
        var parameters = new GCMParameters(new byte[12], 12);
        Cipher gcm = Cipher.getInstance("AES/GCM/NoPadding");
        gcm.init(
                Cipher.ENCRYPT_MODE,
                new SecretKeySpec(key.reveal(), "AES"),
                new GCMParameterSpec(96, parameters.getNonce()));
        gcm.updateAAD(attributes.getEncoded());
        byte[] body = gcm.doFinal(CONTENT);
        Function<DERSet, byte[]> with = stated -> CmsWriter.der(new ContentInfo(
                CMSObjectIdentifiers.authEnvelopedData,
                new AuthEnvelopedData(
                        null,
                        new DERSet(KemRecipients.wrap(BOB.kem().certificate(), key)),
                        new EncryptedContentInfo(
                                CMSObjectIdentifiers.data,
                                new AlgorithmIdentifier(NISTObjectIdentifiers.id_aes256_GCM, parameters),
                                new DEROctetString(Arrays.copyOf(body, CONTENT.length))),
                        stated,
                        new DEROctetString(Arrays.copyOfRange(body, CONTENT.length, body.length)),
                        attributes)));

        assertThat(open(with.apply(attributes), BOB)).isEqualTo(CONTENT);
        assertRefused(ProblemCode.ALTERED_FILE, "fails authentication", () -> open(with.apply(null), BOB));
    }

    @Test
    void other_files_are_named_as_such() {
        assertRefused(ProblemCode.WRONG_KIND_OF_FILE, "it is empty", () -> open(new byte[0], BOB));
        assertRefused(ProblemCode.WRONG_KIND_OF_FILE, "it is not CMS", () -> open("0 Dear Bob".getBytes(UTF_8), BOB));
        assertRefused(
                ProblemCode.WRONG_KIND_OF_FILE,
                "not CMS AuthEnvelopedData",
                () -> open(BOB.kem().certificate().pem().getBytes(UTF_8), BOB));
    }

    @Test
    void a_file_that_grows_while_it_is_sealed_is_an_error() {
        assertThatIOException()
                .isThrownBy(() -> CmsWriter.seal(
                        new ByteArrayInputStream(CONTENT),
                        OptionalLong.of(99),
                        List.of(BOB.kem().certificate()),
                        OutputStream.nullOutputStream()))
                .withMessageContaining("size changed from 99 to 100");
    }

    private static byte[] content(int size) {
        byte[] content = new byte[size];
        new Random(size).nextBytes(content);
        return content;
    }

    private static byte[] seal(byte[] content, boolean der) throws IOException {
        var sealed = new ByteArrayOutputStream();
        CmsWriter.seal(
                new ByteArrayInputStream(content),
                der ? OptionalLong.of(content.length) : OptionalLong.empty(),
                List.of(BOB.kem().certificate()),
                sealed);
        return sealed.toByteArray();
    }

    private static byte[] open(byte[] sealed, TestUser user) throws IOException {
        return open(sealed, Map.of(user.kem().certificate(), user.kemKey()));
    }

    private static byte[] open(byte[] sealed, Map<Certificate, PrivateKey> keys) throws IOException {
        var content = new ByteArrayOutputStream();
        CmsReader.open(new ByteArrayInputStream(sealed), keys, content);
        return content.toByteArray();
    }

    @Test
    void a_recipient_must_be_allowed_to_receive_keys() {
        Certificate kem = BOB.kem().certificate();
        Certificate unfit = CONSORTIUM
                .issuer()
                .issue(CertificateDraft.kem(
                                BOB.identity().certificate(), kem.publicKey(), kem.notBefore(), kem.notAfter())
                        .allowing(Usage.NON_REPUDIATION))
                .certificate();

        assertRefused(
                ProblemCode.WRONG_KEY_USAGE,
                "may not receive keys",
                () -> CmsWriter.seal(
                        new ByteArrayInputStream(CONTENT),
                        OptionalLong.empty(),
                        List.of(unfit),
                        new ByteArrayOutputStream()));
    }
}
