package io.pqtrust.cli;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.GlobalOptions;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.cli.command.Output;
import io.pqtrust.cli.command.OutputFile;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Pem;
import io.pqtrust.pki.x509.PrivateKeyFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class OverwriteTest extends CliTest {
    private static final TestConsortium CONSORTIUM = new TestConsortium();
    private static final TestUser ADA = CONSORTIUM.user("Ada");
    private static final Certificate CERTIFICATE = ADA.identity().certificate();
    private static final String KEY = PrivateKeyFile.unencrypted(ADA.identityKey());
    private static final String ISSUED = ADA.kem().certificate().pem();

    @BeforeEach
    void answer_with_a_certificate() {
        answer(200, Fields.json(Fields.of("serial", "0a1b").and("pem", ISSUED)));
    }

    static Stream<byte[]> secrets() {
        byte[] der = CERTIFICATE.der();
        byte[] key = ADA.identityKey().encoded().reveal();
        return Stream.concat(
                Stream.of(
                        Randomness.bytes(32),
                        new byte[32],
                        key,
                        ByteString.copyFrom(der)
                                .concat(ByteString.copyFrom(key))
                                .toByteArray()),
                Stream.of(
                                KEY,
                                CERTIFICATE.pem() + KEY,
                                CERTIFICATE.pem() + "pqt_a-token\n",
                                "a password\n" + CERTIFICATE.pem(),
                                Pem.encode("CERTIFICATE", key),
                                " ".repeat(31) + "x")
                        .map(text -> text.getBytes(UTF_8)));
    }

    static Stream<byte[]> expendable() {
        return Stream.of(
                new byte[0],
                CERTIFICATE.der(),
                (CERTIFICATE.pem() + "\n" + ISSUED).getBytes(UTF_8),
                ("\ufeff" + CERTIFICATE.pem().replace("\n", "\r\n")).getBytes(UTF_16LE),
                CertificateRequest.create(Name.parse("CN=A"), ADA.identityKey())
                        .pem()
                        .getBytes(UTF_8),
                Pem.encode("PUBLIC KEY", CERTIFICATE.publicKey().encoded()).getBytes(UTF_8));
    }

    @ParameterizedTest
    @MethodSource("secrets")
    void a_file_that_may_hold_a_secret_is_replaced_only_by_force_also_behind_a_link(byte[] content) throws IOException {
        Path out = Files.write(home.resolve("out"), content);
        Files.createSymbolicLink(home.resolve("link"), out);

        for (String name : List.of("out", "link")) {
            Result result = run("cert", "show", "01", "-o", file(name), "--json");

            assertThat(result.status()).isEqualTo(2);
            assertThat(result.out()).contains("file-exists", "--force");
        }
        assertThat(requests).isEmpty();
        assertThat(out).hasBinaryContent(content);

        assertThat(run("cert", "show", "01", "-o", file("link"), "--force").status())
                .isZero();
        assertThat(out).hasContent(ISSUED);
    }

    @ParameterizedTest
    @MethodSource("expendable")
    void an_empty_or_public_file_is_replaced(byte[] content) throws IOException {
        Path out = Files.write(home.resolve("out"), content);

        assertThat(run("cert", "show", "01", "-o", out.toString()).status()).isZero();
        assertThat(out).hasContent(ISSUED);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "exchange send --from ada --to ada --key-out OUT",
                "exchange receive 00000000000000000000000000000000 --as ada --key-out OUT",
                "hosted encapsulate --from 01 --to 02 --key-out OUT",
                "hosted decapsulate 00000000000000000000000000000000 --as 01 --key-out OUT",
                "token create t --role auditor -o OUT",
                "key export ada --kem -o OUT",
                "key create --subject CN=A -o OUT",
                "key recover 01 -o OUT",
                "seal IN --to ada -o OUT",
                "open IN --as ada -o OUT",
                "bulk IN --codes -o OUT",
                "proof grant --as ada --to ada --attribute age --value 1 -o OUT",
                "receipt get 01 -o OUT",
                "lookup ada -o OUT",
                "trust show -o OUT",
                "issuer crl default -o OUT",
                "issuer create sub --external OUT"
            })
    void every_command_refuses_before_it_sends_anything(String command) throws IOException {
        Path out = Files.writeString(home.resolve("out"), KEY);
        Path in = Files.writeString(home.resolve("in"), "name\nAda\n");

        Result result = run(command.replace("OUT", out.toString())
                .replace("IN", in.toString())
                .split(" "));

        assertThat(result.err()).contains("will not replace " + out);
        assertThat(requests).isEmpty();
        assertThat(out).hasContent(KEY);
    }

    @Test
    void renewing_a_combined_file_keeps_its_key_and_its_mode_even_with_force() throws IOException {
        environment.put("PQTRUST_KEY_PASSWORD", "secret");
        for (String key : List.of(KEY, PrivateKeyFile.encrypted(ADA.identityKey(), "secret".toCharArray()))) {
            for (String flag : List.of("--json", "--force")) {
                String chain =
                        CERTIFICATE.pem() + CONSORTIUM.issuer().certificate().pem();
                Path both = Files.writeString(home.resolve("z.pem"), "# web\n" + chain + key);
                Files.setPosixFilePermissions(both, PosixFilePermissions.fromString("rw-r-----"));
                String renewed = CERTIFICATE.pem();
                answer(
                        200,
                        Fields.json(Fields.of("serial", "0a1b")
                                .and("status", "CERTIFICATE_STATUS_ACTIVE")
                                .and("pem", renewed)));

                Result result = run("cert", "renew", file("z.pem"), "--key", file("z.pem"), "-o", file("z.pem"), flag);

                assertThat(result.status()).as(result.err()).isZero();
                assertThat(both).hasContent("# web\n" + renewed + key);
                assertThat(Files.getPosixFilePermissions(both)).isEqualTo(PosixFilePermissions.fromString("rw-r-----"));
            }
        }
    }

    @Test
    void a_renewal_never_replaces_the_key_that_it_certifies() throws IOException {
        Path key = Files.writeString(home.resolve("key.pem"), KEY);
        Files.writeString(home.resolve("a.pem"), CERTIFICATE.pem());

        Result result = run("cert", "renew", file("a.pem"), "--key", file("key.pem"), "-o", file("key.pem"), "--force");

        assertThat(result.status()).isEqualTo(2);
        assertThat(key).hasContent(KEY);
        assertThat(requests).isEmpty();
    }

    @Test
    void of_writers_that_race_for_one_path_one_wins_and_no_secret_is_lost() throws IOException {
        for (Path out : List.of(home.resolve("new"), Files.createFile(home.resolve("empty")))) {
            List<OutputFile> writers = Stream.generate(() -> OutputFile.check(out, context()))
                    .limit(8)
                    .toList();

            List<String> kept = IntStream.range(0, writers.size())
                    .parallel()
                    .mapToObj(index -> {
                        try {
                            writers.get(index).writeSecret(("key " + index).getBytes(UTF_8));
                            return out;
                        } catch (Failure lost) {
                            return Path.of(lost.getMessage().replaceFirst(".* is in ", ""));
                        }
                    })
                    .map(InputFile::text)
                    .toList();

            assertThat(kept)
                    .isEqualTo(IntStream.range(0, 8)
                            .mapToObj(index -> "key " + index)
                            .toList());
        }
    }

    @Test
    void a_key_that_appears_after_the_check_is_not_replaced_by_a_public_result() throws IOException {
        OutputFile file = OutputFile.check(home.resolve("out"), context());
        Files.writeString(home.resolve("out"), KEY);

        assertThatThrownBy(() -> file.writePublic(ISSUED)).hasMessageContaining("will not replace");
        assertThat(home.resolve("out")).hasContent(KEY);
    }

    @Test
    void one_file_cannot_be_two_outputs() throws IOException {
        Context context = context();
        OutputFile.check(home.resolve("out"), context);
        Path alias = Files.createSymbolicLink(home.resolve("here"), home).resolve("out");

        assertThatThrownBy(() -> OutputFile.check(alias, context)).hasMessageContaining("two outputs");
    }

    @Test
    void a_repeated_bulk_run_replaces_its_report_and_loses_no_code() throws IOException {
        Files.writeString(home.resolve("people.csv"), "name\nAda\n");
        Files.writeString(home.resolve("others.csv"), "name\nBob\n");
        Path report = home.resolve("codes.csv");
        String[] bulk = {"bulk", file("people.csv"), "--codes", "-o", report.toString()};
        answer(200, "{\"code\":\"first\"}");
        run(bulk);
        String once = Files.readString(report);

        assertThat(run(bulk).status()).isZero();
        assertThat(run("bulk", file("others.csv"), "--codes", "-o", report.toString())
                        .err())
                .contains("--force");
        assertThat(run("bulk", file("people.csv"), "--codes", "--dry-run", "-o", report.toString())
                        .err())
                .contains("--force");
        assertThat(report).hasContent(once);

        answer(200, "{\"code\":\"second\"}");
        assertThat(run(bulk).status()).isZero();
        assertThat(report).content().contains("code,CN=Ada,,,second,", "earlier,CN=Ada,,,first,");

        answer(200, "{\"serial\":\"0a1b\"}");
        run(bulk);
        assertThat(report).content().contains("existing").doesNotContain("first", "second");
    }

    private Context context() {
        var nowhere = new PrintWriter(Writer.nullWriter());
        return new Context(new GlobalOptions(), environment, null, new Output(false, nowhere, nowhere, () -> false));
    }
}
