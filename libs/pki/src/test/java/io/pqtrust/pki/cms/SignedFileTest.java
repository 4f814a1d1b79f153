package io.pqtrust.pki.cms;

import static io.pqtrust.api.ProblemCode.ALTERED_FILE;
import static io.pqtrust.api.ProblemCode.BAD_SIGNATURE;
import static io.pqtrust.pki.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.trust.Trust;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.Pem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.BERTags;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SignedFileTest {
    private static final TestConsortium CONSORTIUM = new TestConsortium();
    private static final TestUser ALICE = CONSORTIUM.user("Alice");
    private static final TestUser BOB = CONSORTIUM.user("Bob");
    private static final byte[] CONTENT = "pay 100 to Bob".getBytes(UTF_8);
    private static final byte[] OTHER = "pay 900 to Bob".getBytes(UTF_8);

    private final TestSignedFile file = new TestSignedFile(CONSORTIUM, ALICE, BOB, CONTENT);

    SignedFileTest() throws IOException {}

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 65_535, 65_536, 200_001})
    void any_size_comes_back_in_any_encoding(int size) throws IOException {
        byte[] content = Randomness.bytes(size);
        var sent = new TestSignedFile(CONSORTIUM, ALICE, BOB, content);

        assertThat(sent.open(sent.bytes)).isEqualTo(content);
        assertThat(sent.open(CmsWriter.der(ASN1Primitive.fromByteArray(sent.bytes))))
                .isEqualTo(content);
        assertThat(sent.open(Pem.encode("CMS", sent.bytes).getBytes(UTF_16))).isEqualTo(content);
        assertThat(sent.open(sent.encrypting(
                        ASN1Primitive.fromByteArray(sent.signedData()).getEncoded("DL"))))
                .isEqualTo(content);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"ML-DSA-87", "Falcon-512", "ECDSA-P256", "ECDSA-P384", "Ed25519", "Alt-ECDSA-P256-ML-DSA-44"})
    void any_kind_of_key_signs(String algorithm) throws IOException {
        PrivateKey key = PrivateKey.generate(Catalogue.named(algorithm));
        Certificate like = ALICE.identity().certificate();
        var sender = new TestUser(
                ALICE.issuer(),
                ALICE.issuer()
                        .issue(CertificateDraft.identity(
                                like.subject(), key.publicKey(), UUID.randomUUID(), like.notBefore(), like.notAfter())),
                key,
                ALICE.kem(),
                ALICE.kemKey());
        var sent = new TestSignedFile(CONSORTIUM, sender, BOB, CONTENT);

        assertThat(sent.open(sent.bytes)).isEqualTo(CONTENT);
    }

    @Test
    void a_change_or_a_cut_anywhere_is_refused() {
        int length = file.bytes.length;
        for (int at = 0; at < length; at += at < 250 || at > length - 160 ? 1 : 97) {
            byte[] changed = file.bytes.clone();
            changed[at] ^= 0x40;
            byte[] cut = Arrays.copyOf(file.bytes, at);
            assertThatThrownBy(() -> file.open(changed), "a change at %d", at).isInstanceOf(ProblemException.class);
            assertThatThrownBy(() -> file.open(cut), "a cut at %d", at).isInstanceOf(ProblemException.class);
        }
    }

    @Test
    void a_holder_of_the_key_can_change_or_cut_nothing_inside() throws IOException {
        byte[] inside = file.signedData();
        for (int at = 0; at < inside.length; at += at < 100 ? 1 : 61) {
            byte[] changed = inside.clone();
            changed[at] ^= 0x40;
            for (byte[] forged : List.of(file.encrypting(changed), file.encrypting(Arrays.copyOf(inside, at)))) {
                assertThatThrownBy(() -> file.open(forged), "at %d", at)
                        .isInstanceOfAny(ProblemException.class, CryptoException.class);
            }
        }
    }

    @Test
    void a_sender_cannot_fill_the_heap_with_tiny_elements() throws IOException {
        byte[] nulls = new byte[1 << 20];
        for (int at = 0; at < nulls.length; at += 2) {
            nulls[at] = BERTags.NULL;
        }
        byte[] start = CmsWriter.begin(BerReader.SEQUENCE);
        byte[] forged = file.encrypting(Bytes.concat(start, start, nulls, CmsWriter.END));

        assertRefused(ProblemCode.MALFORMED_FILE, "more than 200000 ASN.1 elements", () -> file.open(forged));
    }

    @Test
    void a_splice_of_two_files_fails_authentication_whatever_it_decrypts_to() throws IOException {
        byte[] second = file.encrypting(file.signedData());
        byte[] first = file.encrypting(file.signedData());
        int middle = first.length / 2;
        byte[] spliced = Bytes.concat(Arrays.copyOf(first, middle), Arrays.copyOfRange(second, middle, second.length));

        assertRefused(ALTERED_FILE, "fails authentication", () -> file.open(spliced));
    }

    @Test
    void a_recipient_cannot_put_other_content_under_the_signature() throws IOException {
        byte[] inside = file.signedData();
        System.arraycopy(OTHER, 0, inside, Bytes.indexOf(inside, CONTENT), OTHER.length);
        byte[] forged = file.encrypting(inside);

        assertRefused(BAD_SIGNATURE, "content is not what", () -> file.open(forged));
    }

    @Test
    void a_file_that_another_user_signs_anew_is_not_the_envelopes() throws IOException {
        byte[] forged = signedBy(BOB, CONTENT, this::honest);

        assertRefused(BAD_SIGNATURE, "who did not send its envelope", () -> file.open(forged));
    }

    @Test
    void not_even_the_senders_key_signs_other_content_or_recipients_for_an_envelope() throws IOException {
        byte[] laterContent = signedBy(ALICE, OTHER, this::honest);
        byte[] otherRecipients = signedBy(
                ALICE,
                CONTENT,
                digest -> new FileStatement(digest, file.envelope.id(), digest, file.envelope.time(), List.of()));

        assertThat(file.open(signedBy(ALICE, CONTENT, this::honest))).isEqualTo(CONTENT);
        assertRefused(BAD_SIGNATURE, "was sent for other content", () -> file.open(laterContent));
        assertRefused(BAD_SIGNATURE, "for other recipients", () -> file.open(otherRecipients));
    }

    @Test
    void a_recipient_cannot_pass_a_file_on_as_if_it_had_been_sent_to_another() throws IOException {
        var onward = new TestSignedFile(CONSORTIUM, BOB, CONSORTIUM.user("Carol"), CONTENT);
        byte[] redirected = onward.encrypting(file.signedData());

        assertRefused(BAD_SIGNATURE, "and then moved under", () -> onward.open(redirected));
    }

    @Test
    void a_third_party_checks_the_chain_at_the_signed_time_against_its_own_trust() throws IOException {
        Instant issued = CONSORTIUM.issuer().certificate().notBefore();
        TestUser expired = CONSORTIUM.issuer().user("CN=Expired", issued, issued.plusSeconds(60));
        Function<Instant, Function<ByteString, FileStatement>> at =
                time -> digest -> new FileStatement(digest, file.envelope.id(), digest, time, List.of());
        SignedFile inTime = read(signedBy(expired, CONTENT, at.apply(issued.plusSeconds(30))), file.key);
        SignedFile late = read(signedBy(expired, CONTENT, at.apply(issued.plus(Duration.ofDays(1)))), file.key);
        Trust trust = Trust.ofRoots(List.of(CONSORTIUM.root().certificate()));

        inTime.requireTrusted(trust);
        assertRefused(ProblemCode.CERTIFICATE_EXPIRED, "expired", () -> late.requireTrusted(trust));
        assertRefused(
                ProblemCode.UNTRUSTED,
                "",
                () -> inTime.requireTrusted(
                        Trust.ofRoots(List.of(new TestConsortium().root().certificate()))));
        assertRefused(ALTERED_FILE, "under another key", () -> read(file.bytes, Secret.random()));
    }

    private FileStatement honest(ByteString digest) {
        return FileStatement.of(digest, file.envelope, List.of());
    }

    private byte[] signedBy(TestUser signer, byte[] content, Function<ByteString, FileStatement> statement)
            throws IOException {
        return TestSignedFile.signing(
                content, statement, TestSignedFile.chainOf(CONSORTIUM, signer), signer.identityKey(), file.key);
    }

    private static SignedFile read(byte[] sealed, Secret key) throws IOException {
        return CmsReader.start(new ByteArrayInputStream(sealed), Map.of())
                .readSigned(key, OutputStream.nullOutputStream());
    }
}
