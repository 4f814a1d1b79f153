package io.pqtrust.pki.file;

import static io.pqtrust.api.ProblemCode.PASSWORD_NEEDED;
import static io.pqtrust.api.ProblemCode.TOO_LARGE;
import static io.pqtrust.api.ProblemCode.UNSUPPORTED_ALGORITHM;
import static io.pqtrust.api.ProblemCode.WRONG_KIND_OF_FILE;
import static io.pqtrust.api.ProblemCode.WRONG_PASSWORD;
import static io.pqtrust.pki.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Pem;
import io.pqtrust.pki.x509.PrivateKeyFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.cryptopro.CryptoProObjectIdentifiers;
import org.bouncycastle.asn1.misc.MiscObjectIdentifiers;
import org.bouncycastle.asn1.misc.ScryptParams;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.EncryptedPrivateKeyInfo;
import org.bouncycastle.asn1.pkcs.EncryptionScheme;
import org.bouncycastle.asn1.pkcs.KeyDerivationFunc;
import org.bouncycastle.asn1.pkcs.MacData;
import org.bouncycastle.asn1.pkcs.PBES2Parameters;
import org.bouncycastle.asn1.pkcs.PBKDF2Params;
import org.bouncycastle.asn1.pkcs.PBMAC1Params;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.Pfx;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.DigestInfo;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EncryptedFilesTest {
    private static final TestUser ALICE = new TestConsortium().user("Alice");
    private static final List<Certificate> CHAIN =
            List.of(ALICE.identity().certificate(), ALICE.issuer().certificate());
    private static final String PASSWORD = "pässword";
    private static final String KEY = PrivateKeyFile.encrypted(ALICE.identityKey(), PASSWORD.toCharArray());

    private int asked;

    @Test
    void the_password_is_asked_for_only_when_the_key_is_wanted_and_only_once() {
        PkiFile file = open((KEY + Pem.encode(CHAIN)).getBytes(UTF_8), PASSWORD);

        assertThat(file.chain()).isEqualTo(CHAIN);
        assertThat(asked).isZero();
        assertThat(file.holds(FileKind.PRIVATE_KEY)).isTrue();
        assertThat(file.privateKey().publicKey()).isEqualTo(CHAIN.get(0).publicKey());
        assertThat(asked).isOne();
    }

    @Test
    void a_file_read_without_passwords_is_named_and_not_hashed() throws IOException {
        PkiFile file =
                PkiFile.of(lockedBy(PKCSObjectIdentifiers.id_PBKDF2, new PBKDF2Params(new byte[8], Integer.MAX_VALUE)));

        assertRefused(WRONG_KIND_OF_FILE, "an encrypted private key, not a request", file::request);
        assertRefused(PASSWORD_NEEDED, "without its password", file::privateKey);
    }

    @Test
    void every_wrong_password_is_called_wrong_even_if_its_padding_is_good() throws IOException {
        byte[] file = lockedBy(PKCSObjectIdentifiers.id_PBKDF2, new PBKDF2Params(new byte[8], 1));

        for (int guess = 0; guess < 2000; guess++) {
            assertRefused(WRONG_PASSWORD, "password is wrong", open(file, "guess " + guess)::privateKey);
        }
    }

    @Test
    void a_file_cannot_demand_unbounded_work() throws IOException {
        byte[] slow = lockedBy(PKCSObjectIdentifiers.id_PBKDF2, new PBKDF2Params(new byte[8], 10_000_001));
        byte[] greedy = lockedBy(MiscObjectIdentifiers.id_scrypt, new ScryptParams(new byte[8], 1 << 19, 8, 1));
        var work = new WorkLimit(Optional::empty);
        work.charge(BigInteger.valueOf(6_000_000));

        assertRefused(TOO_LARGE, "rounds", open(slow, PASSWORD)::privateKey);
        assertRefused(TOO_LARGE, "128 MiB", open(greedy, PASSWORD)::privateKey);
        assertRefused(TOO_LARGE, "rounds", () -> work.charge(BigInteger.valueOf(6_000_000)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"changeit", ""})
    void the_jdks_pkcs12_is_read_and_an_empty_password_is_not_asked_for(String password) throws Exception {
        PkiFile file = open(keyStore(password), password);

        assertThat(file.chain()).isEqualTo(CHAIN);
        assertThat(file.privateKey().publicKey()).isEqualTo(CHAIN.get(0).publicKey());
        assertThat(asked).isEqualTo(password.isEmpty() ? 0 : 1);
    }

    @Test
    void pkcs12_tells_a_wrong_password_from_a_missing_one() throws Exception {
        byte[] store = keyStore("changeit");

        assertRefused(WRONG_PASSWORD, "password is wrong", open(store, "other")::certificates);
        assertRefused(PASSWORD_NEEDED, "PKCS#12", PkiFile.of(store)::certificates);
        assertRefused(WRONG_KIND_OF_FILE, "a PKCS#12 file, not a request", PkiFile.of(store)::request);
    }

    @Test
    void a_mac_whose_digest_omits_the_null_parameter_verifies() throws Exception {
        Pfx store = Pfx.getInstance(keyStore("changeit"));
        DigestInfo mac = store.getMacData().getMac();
        var bare = new AlgorithmIdentifier(mac.getAlgorithmId().getAlgorithm());

        byte[] file =
                withMac(store, bare, store.getMacData().getIterationCount().intValue());

        assertThat(open(file, "changeit").chain()).isEqualTo(CHAIN);
    }

    @Test
    void a_mac_cannot_demand_unbounded_work() throws Exception {
        Pfx store = Pfx.getInstance(keyStore("changeit"));
        var hmac = new AlgorithmIdentifier(PKCSObjectIdentifiers.id_hmacWithSHA256);
        var longKey = new AlgorithmIdentifier(
                PKCSObjectIdentifiers.id_PBMAC1,
                new PBMAC1Params(
                        new AlgorithmIdentifier(
                                PKCSObjectIdentifiers.id_PBKDF2, new PBKDF2Params(new byte[8], 1, 1 << 20, hmac)),
                        hmac));
        byte[] manyRounds = withMac(store, new AlgorithmIdentifier(NISTObjectIdentifiers.id_sha256), 10_000_001);
        byte[] slowHash = withMac(store, new AlgorithmIdentifier(CryptoProObjectIdentifiers.gostR3411), 1);

        assertRefused(TOO_LARGE, "rounds", open(manyRounds, PASSWORD)::chain);
        assertRefused(UNSUPPORTED_ALGORITHM, "GOST", open(slowHash, PASSWORD)::chain);
        assertRefused(UNSUPPORTED_ALGORITHM, "128 bytes", open(withMac(store, longKey, 1), PASSWORD)::chain);
    }

    @Test
    void the_jdks_pkcs7_is_read() throws GeneralSecurityException {
        byte[] message = CertificateFactory.getInstance("X.509")
                .generateCertPath(jdkChain())
                .getEncoded("PKCS7");

        assertThat(PkiFile.of(message).chain()).isEqualTo(CHAIN);
    }

    private PkiFile open(byte[] content, String password) {
        return PkiFile.of(content, () -> {
            asked++;
            return Optional.of(password.toCharArray());
        });
    }

    private static byte[] lockedBy(ASN1ObjectIdentifier function, ASN1Encodable parameters) throws IOException {
        var scheme = new PBES2Parameters(
                new KeyDerivationFunc(function, parameters),
                new EncryptionScheme(NISTObjectIdentifiers.id_aes256_CBC, new DEROctetString(new byte[16])));
        return new EncryptedPrivateKeyInfo(
                        new AlgorithmIdentifier(PKCSObjectIdentifiers.id_PBES2, scheme), new byte[64])
                .getEncoded();
    }

    private static byte[] withMac(Pfx store, AlgorithmIdentifier algorithm, int rounds) throws IOException {
        MacData mac = store.getMacData();
        var digest = new DigestInfo(algorithm, mac.getMac().getDigest());
        return new Pfx(store.getAuthSafe(), new MacData(digest, mac.getSalt(), rounds)).getEncoded();
    }

    private static byte[] keyStore(String password) throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setKeyEntry(
                "alice",
                KeyFactory.getInstance("ML-DSA", new BouncyCastleProvider())
                        .generatePrivate(new PKCS8EncodedKeySpec(
                                ALICE.identityKey().encoded().reveal())),
                password.toCharArray(),
                jdkChain().toArray(java.security.cert.Certificate[]::new));
        var bytes = new ByteArrayOutputStream();
        store.store(bytes, password.toCharArray());
        return bytes.toByteArray();
    }

    private static List<java.security.cert.Certificate> jdkChain() throws GeneralSecurityException {
        return List.copyOf(CertificateFactory.getInstance("X.509")
                .generateCertificates(ByteString.copyFromUtf8(Pem.encode(CHAIN)).newInput()));
    }
}
