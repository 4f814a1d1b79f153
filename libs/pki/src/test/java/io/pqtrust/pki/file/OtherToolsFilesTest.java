package io.pqtrust.pki.file;

import static io.pqtrust.pki.Refusals.assertRefused;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.v1.Verification;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.chain.OfflineVerifier;
import io.pqtrust.pki.trust.TrustListFile;
import io.pqtrust.pki.x509.Certificate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads what OpenSSL and keytool write. */
@Tag("openssl")
class OtherToolsFilesTest {
    private static final String PASSWORD = "pässword with spaces";

    @TempDir
    static Path dir;

    @BeforeAll
    static void makeAChain() throws Exception {
        openssl("req -x509 -newkey ML-DSA-44 -noenc -keyout root.key -subj /CN=Root -out root.pem");
        openssl(
                "req -x509 -newkey ML-DSA-65 -noenc -keyout leaf.key -subj /CN=Leaf -CA root.pem -CAkey root.key"
                        + " -addext basicConstraints=CA:false -addext extendedKeyUsage=critical,serverAuth -set_serial -77 -out leaf.pem");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-passout file:password",
                "-passout pass:",
                "-passout file:password -legacy",
                "-passout pass: -legacy",
                "-passout pass: -pbmac1_pbkdf2",
                "-passout file:password -macalg sha224",
                "-passout file:password -macalg sha384 -keypbe PBE-SHA1-2DES -certpbe PBE-SHA1-RC2-128 -legacy",
                "-passout file:password -keypbe AES-192-CBC -certpbe DES-EDE3-CBC",
                "-passout file:password -nomac",
                "-passout file:password -pbmac1_pbkdf2",
                "-passout file:password -certpbe NONE -keypbe NONE",
                "-passout file:password -keypbe AES-128-CBC -macalg sha512"
            })
    void openssls_pkcs12_is_read(String options) throws Exception {
        openssl("pkcs12 -export -in leaf.pem -inkey leaf.key -certfile root.pem -out out " + options);
        PkiFile file = read("out");

        assertThat(file.chain()).containsExactly(certificate("leaf.pem"), certificate("root.pem"));
        assertThat(file.privateKey().publicKey())
                .isEqualTo(certificate("leaf.pem").publicKey());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "crl2pkcs7 -nocrl -certfile root.pem -certfile leaf.pem",
                "crl2pkcs7 -nocrl -certfile root.pem -certfile leaf.pem -outform DER",
                "cms -sign -stream -md sha512 -in root.pem -signer leaf.pem -inkey leaf.key -certfile root.pem -outform PEM"
            })
    void openssls_pkcs7_is_read(String command) throws Exception {
        openssl(command + " -out out");

        assertThat(read("out").chain()).containsExactly(certificate("leaf.pem"), certificate("root.pem"));
    }

    @Test
    void openssls_trusted_certificate_is_read() throws Exception {
        openssl("x509 -in root.pem -addtrust serverAuth -setalias root -trustout -out out");

        assertThat(read("out").certificates()).containsExactly(certificate("root.pem"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"-v2 aes-256-cbc", "-v2 des3 -v2prf hmacWithSHA1 -outform DER", "-scrypt", "-v1 PBE-SHA1-3DES"})
    void openssls_encrypted_pkcs8_is_read(String options) throws Exception {
        openssl("pkcs8 -topk8 -in leaf.key -passout file:password -out out " + options);

        assertThat(read("out").privateKey().publicKey())
                .isEqualTo(certificate("leaf.pem").publicKey());
        assertRefused(ProblemCode.WRONG_PASSWORD, "password is wrong", read("out", "other")::privateKey);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-v2 aes-256-cbc", "-scrypt", "-v1 PBE-SHA1-3DES"})
    void a_key_under_an_empty_password_is_read(String options) throws Exception {
        openssl("pkcs8 -topk8 -in leaf.key -passout pass: -out out " + options);

        assertThat(read("out", "").privateKey().publicKey())
                .isEqualTo(certificate("leaf.pem").publicKey());
    }

    @ParameterizedTest
    @CsvSource({
        "genpkey -algorithm ML-DSA-44 -provparam ml-dsa.output_formats=seed-only",
        "genpkey -algorithm ML-DSA-44 -provparam ml-dsa.output_formats=priv-only",
        "genpkey -algorithm ML-KEM-768 -provparam ml-kem.output_formats=seed-priv",
        "genrsa -traditional",
        "genrsa -traditional -aes256 -passout file:password",
        "genrsa -traditional -des3 -passout file:password",
        "ecparam -genkey -name prime256v1",
        "ecparam -genkey -name secp384r1 -noout -outform DER"
    })
    void openssls_keys_are_read_in_every_form(String command) throws Exception {
        openssl(command + " -out out");
        openssl("pkey -in out -passin file:password -pubout -out public");
        PublicKey expected = read("public").publicKeys().get(0);

        assertThat(read("out").privateKey().publicKey()).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PEM", "DER"})
    void openssls_crl_revokes_the_certificate_that_it_lists(String form) throws Exception {
        Files.writeString(dir.resolve("index"), "");
        Files.writeString(dir.resolve("ca.cnf"), "[ca]\ndefault_ca=c\n[c]\ndatabase=index\ndefault_md=default\n");
        String ca = "ca -config ca.cnf -cert root.pem -keyfile root.key ";
        openssl("req -x509 -key leaf.key -subj /CN=Revoked -CA root.pem -CAkey root.key -out revoked.pem");
        openssl(ca + "-revoke revoked.pem -crl_reason keyCompromise");
        openssl(ca + "-gencrl -crldays 1 -out crl.pem");
        openssl("crl -in crl.pem -out out -outform " + form);
        var verifier = new OfflineVerifier(
                TrustListFile.trustIn(read("root.pem")), read("out").revocationLists(), Instant.now());

        Verification good = verifier.verify(certificate("leaf.pem"), List.of()).verification();
        Verification revoked =
                verifier.verify(certificate("revoked.pem"), List.of()).verification();

        assertThat(good.getValid()).as(good.getReason()).isTrue();
        assertThat(revoked.getReason()).contains("was revoked", "key compromise");
    }

    @ParameterizedTest
    @CsvSource({"ML-DSA-65, -noprompt", "EC, -J-Dkeystore.pkcs12.legacy"})
    void keytools_store_and_request_are_read(String algorithm, String option) throws Exception {
        String store = " -alias a -storepass changeit " + option + " -keystore " + algorithm;
        keytool("-genkeypair -dname CN=Keytool -keyalg " + algorithm + store);
        keytool("-certreq -file request" + store);
        PkiFile file = read(algorithm, "changeit");

        assertThat(file.privateKey().publicKey())
                .isEqualTo(file.chain().get(0).publicKey())
                .isEqualTo(read("request").request().publicKey());
    }

    @Test
    void keytools_jks_is_named() throws Exception {
        keytool("-importcert -noprompt -file root.pem -storetype JKS -storepass changeit -keystore store.jks");

        assertRefused(ProblemCode.WRONG_KIND_OF_FILE, "a JKS key store", read("store.jks")::certificates);
    }

    private static Certificate certificate(String name) throws IOException {
        return read(name).certificates().get(0);
    }

    private static PkiFile read(String name) throws IOException {
        return read(name, PASSWORD);
    }

    private static PkiFile read(String name, String password) throws IOException {
        return PkiFile.of(Files.readAllBytes(dir.resolve(name)), () -> Optional.of(password.toCharArray()));
    }

    private static void openssl(String arguments) throws Exception {
        String program = requireNonNull(System.getenv("OPENSSL"), "OPENSSL must name OpenSSL 3.5 or later");
        // A file carries the password as UTF-8 whatever the locale.
        Files.writeString(dir.resolve("password"), PASSWORD + "\n");
        run(program, arguments);
    }

    private static void keytool(String arguments) throws Exception {
        run(Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), arguments);
    }

    private static void run(String program, String arguments) throws Exception {
        Path log = dir.resolve("log");
        Process process = new ProcessBuilder(Stream.concat(Stream.of(program), Stream.of(arguments.split(" ")))
                        .toList())
                .directory(dir.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            process.getOutputStream().close();
            assertThat(process.waitFor(5, TimeUnit.MINUTES))
                    .as("%s ends", arguments)
                    .isTrue();
            assertThat(process.exitValue())
                    .as("%s: %s", arguments, Files.readString(log))
                    .isZero();
        } finally {
            process.destroyForcibly();
        }
    }
}
