package io.pqtrust.cli.trust;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.TrustList;
import io.pqtrust.api.record.v1.TrustedRoot;
import io.pqtrust.cli.CliTest;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.trust.Trust;
import io.pqtrust.pki.trust.TrustListDraft;
import io.pqtrust.pki.trust.TrustListFile;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.NamePatterns;
import io.pqtrust.pki.x509.PrivateKeyFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ConsortiumCommandsTest extends CliTest {
    private static final TestConsortium CONSORTIUM = new TestConsortium();
    private static final TestAuthority OTHER = CONSORTIUM.newRoot("CN=Other");

    static {
        CONSORTIUM.adopt(CONSORTIUM.nextList().addRoots(TestConsortium.trusted(OTHER, TestConsortium.ORG2)));
    }

    @BeforeEach
    void pin() throws IOException {
        environment.put("PQTRUST_TRUST_LIST", saved("pinned", CONSORTIUM.trustListFile()));
        answer(200, Fields.json(Fields.of("pem", CONSORTIUM.trustListFile())));
    }

    @Test
    void a_root_is_removed_by_its_file_and_a_lost_key_by_its_hash() throws IOException {
        byte[] lost = CONSORTIUM.governanceKeys().getLast().publicKey().encoded();
        String hash = HexFormat.ofDelimiter(":").withUpperCase().formatHex(Sha256.of(lost));

        Result result = run(
                "trust",
                "change",
                "--remove-root",
                saved("other", OTHER.certificate().pem()),
                "--remove-governor",
                hash,
                "-o",
                file("change"));

        assertThat(result.status()).as(result.err()).isZero();
        TrustList next = TrustListDraft.read(PkiFile.of(Files.readAllBytes(home.resolve("change"))))
                .content()
                .list();
        assertThat(next.getRootsList()).extracting(TrustedRoot::getOrganisation).containsExactly(TestConsortium.ORG1);
        assertThat(next.getGovernanceKeysList()).hasSize(2).doesNotContain(ByteString.copyFrom(lost));
    }

    @Test
    void an_added_root_is_confined_and_keeps_its_entry_when_it_is_added_again() throws IOException {
        String root =
                saved("b", CONSORTIUM.newRoot("O=Bank B,CN=Root").certificate().pem());

        Trust.Root added = adopt("--add-root", root, "--organisation", "Org3MSP", "--offline");
        assertThat(added.names()).containsExactly(Name.parse("O=Bank B"));
        assertThat(added.addresses()).contains(NamePatterns.of(List.of()));

        Trust.Root withHosts = adopt("--add-root", root, "--permitted-name", "DNS:*.b.example");
        assertThat(withHosts)
                .isEqualTo(new Trust.Root(
                        added.certificate(),
                        "Org3MSP",
                        added.names(),
                        true,
                        Optional.of(NamePatterns.of(List.of("DNS:*.b.example")))));
        assertThat(run("trust", "change", "--add-root", root).err()).contains("nothing was changed");

        Trust.Root online = adopt("--add-root", root, "--offline=false", "--permitted-name", "O=Bank B,OU=Retail");
        assertThat(online.offline()).isFalse();
        assertThat(online.names()).containsExactly(Name.parse("O=Bank B,OU=Retail"));
        assertThat(online.addresses()).isEqualTo(withHosts.addresses());

        Trust.Root free = adopt("--add-root", root, "--allow-any-name");
        assertThat(free.names()).isEmpty();
        assertThat(free.addresses()).isEmpty();
    }

    @Test
    void a_first_list_needs_names_for_a_root_that_has_no_organisation() throws IOException {
        String root = saved("other", OTHER.certificate().pem());

        Result result = run(
                "trust",
                "init",
                "banks",
                "--add-root",
                root,
                "--organisation",
                "M",
                "--key",
                governor(0),
                "-o",
                file("first"));

        assertThat(result.status()).isNotZero();
        assertThat(result.err()).contains("--permitted-name", "--allow-any-name");
        assertThat(home.resolve("first")).doesNotExist();
    }

    /** Makes a change, has the ledger hold it, and returns its last root. */
    private Trust.Root adopt(String... options) throws IOException {
        Result result = run(Stream.concat(
                        Stream.of("trust", "change", "--key", governor(0), "--key", governor(1), "-o", file("change")),
                        Stream.of(options))
                .toArray(String[]::new));
        assertThat(result.status()).as(result.err()).isZero();
        Path change = home.resolve("change");
        answer(200, Fields.json(Fields.of("pem", Files.readString(change))));
        return TrustListFile.read(Files.readAllBytes(change))
                .getLast()
                .trust()
                .roots()
                .getLast();
    }

    private String governor(int index) throws IOException {
        return saved(
                "governor" + index,
                PrivateKeyFile.unencrypted(CONSORTIUM.governanceKeys().get(index)));
    }

    @Test
    void an_adapter_cannot_show_an_older_list_than_an_earlier_command_has_verified() throws IOException {
        adopt("--minimum-level", "3");
        assertThat(run("trust", "show").out()).contains("Trust list 3");

        answer(200, Fields.json(Fields.of("pem", CONSORTIUM.trustListFile())));
        Result result = run("trust", "show", "-o", file("older"));

        assertThat(result.err()).contains("list 3 has been verified here");
        assertThat(home.resolve("older")).doesNotExist();
    }

    @Test
    void removing_what_the_list_lacks_or_too_many_keys_is_refused() {
        List<String> keys = CONSORTIUM.governanceKeys().stream()
                .map(key -> Sha256.hex(key.publicKey().encoded()))
                .toList();

        assertThat(run("trust", "change", "--remove-root", keys.getFirst(), "-o", file("change"))
                        .err())
                .contains("is no root of the trust list");
        assertThat(run(
                                "trust",
                                "change",
                                "--remove-governor",
                                keys.get(0),
                                "--remove-governor",
                                keys.get(1),
                                "-o",
                                file("change"))
                        .err())
                .contains("a threshold from 1 to the number of its governance keys");
        assertThat(home.resolve("change")).doesNotExist();
    }

    @Test
    void a_package_has_the_same_id_however_its_files_were_saved() throws IOException {
        String certificate = OTHER.certificate().pem();
        String key = PrivateKeyFile.unencrypted(OTHER.key());

        Result clean = packaged(certificate, key);
        Result windows = packaged("\ufeff" + certificate.replace("\n", "\r\n"), key.replace("\n", "\r\n"));

        assertThat(windows.out())
                .isEqualTo(clean.out())
                .isEqualTo("pqca_1:" + Sha256.hex(Files.readAllBytes(home.resolve("pqca.tar.gz"))) + "\n");
        assertThat(Files.getPosixFilePermissions(home.resolve("pqca.tar.gz")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(packaged(
                                certificate,
                                PrivateKeyFile.unencrypted(CONSORTIUM.root().key()))
                        .err())
                .contains("is not the key of");
    }

    private Result packaged(String certificate, String key) throws IOException {
        return run(
                "ledger",
                "package",
                "pqca_1",
                "--address",
                "chaincode.example:9999",
                "--server-ca",
                saved("ca", certificate),
                "--peer-certificate",
                saved("cert", certificate),
                "--peer-key",
                saved("key", key),
                "--force",
                "-o",
                file("pqca.tar.gz"));
    }

    private String saved(String name, String content) throws IOException {
        return Files.writeString(home.resolve(name), content).toString();
    }
}
