package io.pqtrust.fuzz;

import static io.pqtrust.fuzz.Target.attempt;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.file.FileKind;
import io.pqtrust.pki.file.PasswordSource;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.receipt.ReceiptFile;
import io.pqtrust.pki.trust.TrustListFile;
import io.pqtrust.pki.x509.Pem;
import io.pqtrust.pki.x509.PrivateKeyFile;
import java.io.StringWriter;
import java.math.BigInteger;
import java.security.Provider;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.cert.X509CRLHolder;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cms.CMSAbsentContent;
import org.bouncycastle.cms.CMSSignedDataGenerator;
import org.bouncycastle.crypto.engines.DESedeEngine;
import org.bouncycastle.crypto.modes.CBCBlockCipher;
import org.bouncycastle.crypto.util.PBKDF2Config;
import org.bouncycastle.crypto.util.PBKDFConfig;
import org.bouncycastle.crypto.util.ScryptConfig;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.MiscPEMGenerator;
import org.bouncycastle.openssl.jcajce.JcePEMEncryptorBuilder;
import org.bouncycastle.operator.OutputEncryptor;
import org.bouncycastle.pkcs.PKCS12MacCalculatorBuilder;
import org.bouncycastle.pkcs.PKCS12PfxPduBuilder;
import org.bouncycastle.pkcs.PKCS12SafeBag;
import org.bouncycastle.pkcs.PKCS12SafeBagBuilder;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfoBuilder;
import org.bouncycastle.pkcs.bc.BcPKCS12MacCalculatorBuilder;
import org.bouncycastle.pkcs.bc.BcPKCS12PBEOutputEncryptorBuilder;
import org.bouncycastle.pkcs.jcajce.JcePKCSPBEOutputEncryptorBuilder;
import org.bouncycastle.util.io.pem.PemWriter;

/** Files as people have them: armour, containers and passwords. */
final class FileTargets {
    private static final char[] PASSWORD = "secret".toCharArray();

    private final X509Targets x509;
    private final Provider provider = new BouncyCastleProvider();

    /** The usual allowance of rounds would let one input take seconds. */
    private static final class Quick implements PasswordSource {
        @Override
        public Optional<char[]> password() {
            return Optional.of(PASSWORD.clone());
        }

        @Override
        public long maxRounds() {
            return 5000;
        }
    }

    FileTargets(X509Targets x509) {
        this.x509 = x509;
    }

    List<Target> all() throws Exception {
        String pem = x509.root.pem();
        PrivateKey curve = PrivateKey.generate(Catalogue.named("ECDSA-P256"));
        byte[] sec1 = new ECPrivateKey(
                        256,
                        BigInteger.TEN,
                        info(curve).getPrivateKeyAlgorithm().getParameters())
                .getEncoded();
        var traditional = new StringWriter();
        try (var out = new PemWriter(traditional)) {
            out.writeObject(new MiscPEMGenerator(
                    info(curve),
                    new JcePEMEncryptorBuilder("AES-128-CBC")
                            .setProvider(provider)
                            .build(PASSWORD)));
        }
        List<byte[]> texts = new ArrayList<>(Target.texts(
                pem,
                "Für Zoë:\r\n" + (pem + PrivateKeyFile.unencrypted(x509.key)).replaceAll("(?m)^", "> "),
                "{\"csr\":\""
                        + Pem.encode("NEW CERTIFICATE REQUEST", x509.request()).replace("\n", "\\n") + "\"}",
                "Here:\n" + Base64.getMimeEncoder().encodeToString(x509.root.der()) + "\nThanks",
                Base64.getEncoder().encodeToString(pem.getBytes(UTF_8)),
                traditional.toString()));
        texts.add(pem.getBytes(UTF_16LE));
        var bundle = new CMSSignedDataGenerator();
        bundle.addCertificate(new X509CertificateHolder(x509.server.der()));
        bundle.addCRL(new X509CRLHolder(x509.crl(x509.root, x509.key)));
        return List.of(
                Target.of("text-file", texts, FileTargets::read),
                Target.of(
                        "binary-file",
                        List.of(
                                x509.root.der(),
                                x509.request(),
                                x509.crl(x509.root, x509.key),
                                sec1,
                                curve.publicKey().encoded(),
                                bundle.generate(new CMSAbsentContent()).getEncoded(ASN1Encoding.DL)),
                        FileTargets::read),
                Target.of(
                        "encrypted-file",
                        List.of(
                                encrypted(new PBKDF2Config.Builder()
                                        .withIterationCount(2)
                                        .build()),
                                encrypted(new ScryptConfig.Builder(4, 1, 1).build()),
                                pkcs12(null),
                                pkcs12(new BcPKCS12MacCalculatorBuilder().setIterationCount(2))),
                        FileTargets::read));
    }

    private static void read(byte[] content) {
        PkiFile file = PkiFile.of(content, new Quick());
        attempt(
                file::request,
                file::chain,
                file::usableCertificates,
                file::privateKeys,
                file::publicKeys,
                file::revocationLists,
                () -> TrustListFile.trustIn(file),
                () -> ReceiptFile.read(file));
        if (Stream.of(FileKind.values()).noneMatch(file::holds)) {
            throw file.wrongKind("anything of use");
        }
    }

    private byte[] encrypted(PBKDFConfig derivation) throws Exception {
        return new PKCS8EncryptedPrivateKeyInfoBuilder(info(x509.key))
                .build(new JcePKCSPBEOutputEncryptorBuilder(derivation, NISTObjectIdentifiers.id_aes256_CBC)
                        .setProvider(provider)
                        .build(PASSWORD))
                .getEncoded();
    }

    private byte[] pkcs12(PKCS12MacCalculatorBuilder mac) throws Exception {
        OutputEncryptor cipher = new BcPKCS12PBEOutputEncryptorBuilder(
                        PKCSObjectIdentifiers.pbeWithSHAAnd3_KeyTripleDES_CBC,
                        CBCBlockCipher.newInstance(new DESedeEngine()))
                .setIterationCount(2)
                .build(PASSWORD);
        PKCS12SafeBag certificate = new PKCS12SafeBagBuilder(new X509CertificateHolder(x509.root.der())).build();
        return new PKCS12PfxPduBuilder()
                .addData(certificate)
                .addEncryptedData(cipher, certificate)
                .addData(new PKCS12SafeBagBuilder(info(x509.key), cipher).build())
                .build(mac, PASSWORD)
                .getEncoded(ASN1Encoding.DL);
    }

    private static PrivateKeyInfo info(PrivateKey key) {
        return PrivateKeyInfo.getInstance(key.encoded().reveal());
    }
}
