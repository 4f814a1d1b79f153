package io.pqtrust.pki.cms;

import com.google.protobuf.ByteString;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Signer;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.trust.Trust;
import io.pqtrust.pki.x509.Certificate;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.asn1.cms.AuthEnvelopedData;
import org.bouncycastle.asn1.cms.ContentInfo;
import org.bouncycastle.asn1.cms.GCMParameters;

/** A signed file with its envelope, and what a holder of its key can do to it. */
public final class TestSignedFile {
    final Secret key = Secret.random();
    final SealedEnvelope envelope;
    final byte[] bytes;
    private final Trust trust;

    public TestSignedFile(TestConsortium consortium, TestUser sender, TestUser recipient, byte[] content)
            throws IOException {
        var out = new ByteArrayOutputStream();
        var writer = new SignedFileWriter(new ByteArrayInputStream(content), sender.identityKey(), out);
        envelope =
                consortium.envelope(key, new FileContext(writer.digest(), "customer 1047").text(), sender, recipient);
        trust = Trust.ofRoots(List.of(consortium.root().certificate()));
        Certificate user = recipient.identity().certificate();
        var statement = FileStatement.of(
                writer.digest(),
                envelope,
                List.of(new FileStatement.Recipient(
                        user.subject(), user.userId().orElseThrow())));
        bytes = withHeader(writer.finish(statement, chainOf(consortium, sender), sender.identityKey(), key), out);
    }

    static List<Certificate> chainOf(TestConsortium consortium, TestUser user) {
        return List.of(
                user.identity().certificate(),
                consortium.issuer().certificate(),
                consortium.root().certificate());
    }

    /** A file that says whatever its signer likes about the content with this digest. */
    public static byte[] signing(
            byte[] content,
            Function<ByteString, FileStatement> statement,
            List<Certificate> chain,
            Signer signer,
            Secret key)
            throws IOException {
        var out = new ByteArrayOutputStream();
        var writer = new SignedFileWriter(new ByteArrayInputStream(content), signer, out);
        return withHeader(writer.finish(statement.apply(writer.digest()), chain, signer, key), out);
    }

    /** Opens a file as this envelope's recipient does. */
    public byte[] open(byte[] file) throws IOException {
        var content = new ByteArrayOutputStream();
        SignedFile signed =
                CmsReader.start(new ByteArrayInputStream(file), Map.of()).readSigned(key, content);
        signed.requireFrom(envelope, key);
        signed.requireTrusted(trust);
        return content.toByteArray();
    }

    public byte[] signedData() {
        return signedDataOf(bytes, key);
    }

    public byte[] encrypting(byte[] signedData) throws IOException {
        return encrypting(signedData, envelope.id(), key);
    }

    public static byte[] encrypting(byte[] signedData, EnvelopeId id, Secret key) throws IOException {
        var out = new ByteArrayOutputStream();
        Secret contentKey = Secret.random();
        var writer = new CmsWriter(contentKey, out);
        out.write(writer.berHeader(EnvelopeRecipient.wrap(id, key, contentKey).asRecipientInfos()));
        ContentCipher cipher = writer.berContent();
        CmsWriter.copy(new ByteArrayInputStream(signedData), cipher::update);
        writer.endBer(cipher);
        return out.toByteArray();
    }

    /** Decrypts with Bouncy Castle's parser and the JDK's cipher. */
    public static byte[] signedDataOf(byte[] file, Secret key) {
        AuthEnvelopedData data = parse(file);
        GCMParameters parameters = GCMParameters.getInstance(data.getAuthEncryptedContentInfo()
                .getContentEncryptionAlgorithm()
                .getParameters());
        try {
            Cipher gcm = Cipher.getInstance("AES/GCM/NoPadding");
            gcm.init(
                    Cipher.DECRYPT_MODE,
                    new SecretKeySpec(contentKeyOf(file, key).reveal(), "AES"),
                    new GCMParameterSpec(128, parameters.getNonce()));
            gcm.update(data.getAuthEncryptedContentInfo().getEncryptedContent().getOctets());
            return gcm.doFinal(data.getMac().getOctets());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public static Secret contentKeyOf(byte[] file, Secret key) {
        return EnvelopeRecipient.parse(
                        parse(file).getRecipientInfos().getObjectAt(0).toASN1Primitive())
                .orElseThrow()
                .unwrap(key);
    }

    public static byte[] attributesOf(SignedFile file) {
        return CmsWriter.der(file.statement().attributes(file.signer()));
    }

    private static AuthEnvelopedData parse(byte[] file) {
        return AuthEnvelopedData.getInstance(ContentInfo.getInstance(file).getContent());
    }

    private static byte[] withHeader(byte[] header, ByteArrayOutputStream draft) {
        byte[] file = draft.toByteArray();
        System.arraycopy(header, 0, file, 0, header.length);
        return file;
    }
}
