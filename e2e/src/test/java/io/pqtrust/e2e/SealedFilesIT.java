package io.pqtrust.e2e;

import static io.pqtrust.e2e.Stack.serial;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.SealedFiles;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.pki.x509.PrivateKeyFile;
import io.pqtrust.pki.x509.Serial;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Sealing files for users who are found by name, through the command, the SDK and OpenSSL. */
@StackTest
class SealedFilesIT {
    private final Stack stack;
    private final UnlockedWallet bob;
    private final String name;
    private final byte[] content = new byte[300_001];

    @TempDir
    Path dir;

    private Path plain;
    private Path sealed;
    private Path opened;

    SealedFilesIT(Stack stack) {
        this.stack = stack;
        bob = stack.enroll("bob");
        name = bob.wallet().name();
        new Random(5).nextBytes(content);
    }

    @BeforeEach
    void write() throws IOException {
        plain = Files.write(dir.resolve("plain"), content);
        sealed = dir.resolve("sealed");
        opened = dir.resolve("opened");
    }

    @Test
    void a_name_that_fits_two_users_lists_them_and_a_file_for_both_opens_for_each() throws IOException {
        String common = stack.name("Kim");
        Serial first = stack.client()
                .enroll(common + "-a", EnrollmentOptions.of("CN=" + common + ",O=Bank A"))
                .wallet()
                .identity()
                .serial();
        Serial second = stack.client()
                .enroll(common + "-b", EnrollmentOptions.of("CN=" + common + ",O=Bank B"))
                .wallet()
                .identity()
                .serial();

        JsonNode refusal = stack.cli().json(1, "seal", plain, "--to", common, "-o", sealed);
        assertThat(refusal.required("code").stringValue()).isEqualTo("ambiguous");
        assertThat(refusal.required("candidates").findValuesAsString("serial"))
                .containsExactlyInAnyOrder(first.toString(), second.toString());
        assertThat(sealed).doesNotExist();

        ProcessResult sealing = stack.cli()
                .with("PQTRUST_TOKEN", "")
                .run("seal", plain, "--as", name, "--to", first, "--to", "O=Bank B,CN=" + common, "-o", sealed);
        assertThat(sealing.exited(0).err()).contains("does not show who sealed it", "no forward secrecy");
        for (String wallet : List.of(common + "-a", common + "-b")) {
            SealedFiles.open(
                    sealed, dir.resolve(wallet), stack.client().wallets().unlock(wallet));
            assertThat(dir.resolve(wallet)).hasBinaryContent(content);
        }
    }

    @Test
    void an_altered_file_leaves_no_plaintext_and_keeps_the_earlier_output() throws IOException {
        SealedFiles.seal(plain, sealed, List.of(stack.client().directory().find(serial(bob))));
        byte[] altered = Files.readAllBytes(sealed);
        altered[altered.length - 100] ^= 1;
        Files.write(sealed, altered);
        Files.writeString(opened, "earlier");
        var stream = new ByteArrayOutputStream();

        JsonNode refusal = stack.cli().json(1, "open", sealed, "--as", name, "-o", opened, "--force");
        assertThatThrownBy(() -> SealedFiles.open(new ByteArrayInputStream(altered), stream, bob))
                .hasMessageContaining("fails authentication");

        assertThat(refusal.required("code").stringValue()).isEqualTo("altered-file");
        assertThat(opened).hasContent("earlier");
        assertThat(dir.toFile().list()).containsExactlyInAnyOrder("plain", "sealed", "opened");
        assertThat(stream.size()).isZero();
    }

    @Test
    void streams_come_back_and_a_file_never_replaces_its_own_input() throws IOException {
        List<VerifiedUser> to = List.of(stack.client(Protocol.GRPC).directory().find(serial(bob)));
        var wire = new ByteArrayOutputStream();
        var back = new ByteArrayOutputStream();

        SealedFiles.seal(new ByteArrayInputStream(content), wire, to);
        SealedFiles.open(new ByteArrayInputStream(wire.toByteArray()), back, bob);

        assertThat(back.toByteArray()).isEqualTo(content);
        assertThatThrownBy(() -> SealedFiles.seal(plain, plain, to)).hasMessageContaining("its own input");
        assertThat(plain).hasBinaryContent(content);
    }

    @Test
    void the_sdk_replaces_another_file_only_when_told_to() throws IOException {
        List<VerifiedUser> to = List.of(stack.client().directory().find(serial(bob)));
        Files.writeString(opened, "a key");
        SealedFiles.seal(plain, sealed, to);

        assertThatThrownBy(() -> SealedFiles.seal(plain, opened, to)).isInstanceOf(FileAlreadyExistsException.class);
        assertThatThrownBy(() -> SealedFiles.open(sealed, opened, bob)).isInstanceOf(FileAlreadyExistsException.class);
        assertThat(opened).hasContent("a key");

        SealedFiles.open(sealed, plain, bob);
        SealedFiles.open(sealed, opened, bob, bytes -> {}, StandardCopyOption.REPLACE_EXISTING);
        assertThat(opened).hasBinaryContent(content);
    }

    @Test
    @Tag("slow")
    void a_file_larger_than_the_heap_is_sealed_and_opened() throws IOException {
        LargeFile large = LargeFile.at(plain);

        LargeFile.run(stack.cli(), "seal", plain, "--to", name, "-o", sealed);
        LargeFile.run(stack.cli(), "open", sealed, "--as", name, "-o", opened);

        large.assertCopiedTo(opened);
    }

    @Tag("openssl")
    @ParameterizedTest
    @MethodSource("io.pqtrust.e2e.SecurityLevel#all")
    void openssl_opens_our_der_and_our_ber(SecurityLevel level) throws IOException {
        UnlockedWallet carol = stack.enroll("carol", level, stack.client());
        List<VerifiedUser> to = Stream.of(bob, carol)
                .map(user -> stack.client().directory().find(serial(user)))
                .toList();
        Path key = Files.writeString(dir.resolve("key.pem"), PrivateKeyFile.unencrypted(carol.kemKey()));
        Path ber = dir.resolve("ber");
        SealedFiles.seal(plain, sealed, to);
        try (OutputStream out = Files.newOutputStream(ber)) {
            SealedFiles.seal(new ByteArrayInputStream(content), out, to);
        }

        for (Path file : List.of(sealed, ber)) {
            cms(
                    "-decrypt -binary -inform DER",
                    "-in",
                    file,
                    "-inkey",
                    key,
                    "-recip",
                    certificate(carol),
                    "-out",
                    opened);
            assertThat(opened).hasBinaryContent(content);
            Files.delete(opened);
        }
    }

    @Tag("openssl")
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -aes-256-gcm                                    |
            -aes-256-gcm -outform DER                       |
            -aes-128-gcm -outform DER -stream -keyid        |
            -aes-192-gcm -outform PEM -stream -aes256-wrap  |
            -aes-256-gcm -outform DER                       | -recip_kdf HKDF-SHA512 -recip_ukm 0102ff
            """)
    void we_open_what_openssl_encrypts(String options, String forRecipient) throws IOException {
        List<Object> arguments = new ArrayList<>(List.of("-in", plain, "-out", sealed, "-recip", certificate(bob)));
        arguments.addAll(forRecipient == null ? List.of() : List.of(forRecipient.split(" ")));
        cms("-encrypt -binary " + options, arguments.toArray());

        SealedFiles.open(sealed, opened, bob);

        assertThat(opened).hasBinaryContent(content);
    }

    @Test
    @Tag("openssl")
    void what_openssl_encrypts_without_authentication_is_refused_with_the_way_out() throws IOException {
        cms("-encrypt -binary -aes-256-cbc", "-in", plain, "-out", sealed, "-recip", certificate(bob));

        assertThat(stack.cli()
                        .run("open", sealed, "--as", name, "-o", opened)
                        .exited(2)
                        .err())
                .contains("-aes-256-gcm");
    }

    private Path certificate(UnlockedWallet user) throws IOException {
        return Files.writeString(
                dir.resolve("kem.pem"), user.wallet().kem().certificate().pem());
    }

    private static void cms(String options, Object... arguments) {
        List<String> command = new ArrayList<>(List.of(System.getenv("OPENSSL"), "cms"));
        command.addAll(List.of(options.split(" ")));
        Stream.of(arguments).map(String::valueOf).forEach(command::add);
        ProcessResult.run(command, Map.of()).exited(0);
    }
}
