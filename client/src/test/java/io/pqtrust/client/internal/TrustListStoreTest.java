package io.pqtrust.client.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.google.protobuf.ByteString;
import io.pqtrust.api.kex.v1.User;
import io.pqtrust.api.record.v1.SignedTrustList;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.ScriptedTest;
import io.pqtrust.client.SettingsException;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The pinned list trusts Bob, and a newer one confines his root to another name. */
class TrustListStoreTest extends ScriptedTest {
    private Path pinned;
    private Serial bob;
    private SignedTrustList newer;

    @BeforeEach
    void enrol() throws IOException {
        bob = client().enroll("bob", EnrollmentOptions.of("CN=Bob,O=Bank B"))
                .wallet()
                .identity()
                .serial();
        TestConsortium consortium = services.consortium;
        pinned = Files.writeString(home.resolve("trust.pem"), consortium.trustListFile());
        var next = consortium.nextList();
        next.getRootsBuilder(0)
                .addNames(ByteString.copyFrom(Name.parse("O=Org1").der()));
        newer = Consortium.sign(next.build(), consortium.governanceKeys());
    }

    @Test
    void another_process_cannot_be_taken_back_to_an_older_list() {
        assertThat(clientIn(home).directory().find(bob).serial()).isEqualTo(bob);
        showNewerOnce(clientIn(home));

        assertFails(() -> clientIn(home).directory().find(bob), "policy-violation", "O=Org1");
        assertFails(() -> clientIn(home).session("bob").directory().find(bob), "policy-violation", "O=Org1");
    }

    @Test
    void without_a_home_that_can_be_written_the_list_is_kept_in_memory() {
        PqTrust homeless = clientIn(pinned.resolve("under-a-file"));
        showNewerOnce(homeless);

        assertFails(() -> homeless.directory().find(bob), "policy-violation", "O=Org1");
    }

    @Test
    void a_list_that_the_governors_did_not_sign_is_not_remembered() {
        show(List.of(newer.toBuilder().clearSignatures().build()));
        assertFails(() -> clientIn(home).directory().find(bob), "bad-signature", "governance");

        show(List.of());
        assertThat(clientIn(home).directory().find(bob).serial()).isEqualTo(bob);
    }

    @Test
    void a_damaged_file_is_named_and_not_passed_over() throws IOException {
        showNewerOnce(clientIn(home));
        try (Stream<Path> files = Files.list(home.resolve("trust-lists"))) {
            Path file = Files.write(files.findFirst().orElseThrow(), new byte[0]);

            assertThatExceptionOfType(SettingsException.class)
                    .isThrownBy(() -> clientIn(home).directory().find(bob))
                    .withMessageContaining(file.toString());
        }
    }

    private void showNewerOnce(PqTrust client) {
        show(List.of(newer));
        assertFails(() -> client.directory().find(bob), "policy-violation", "O=Org1");
        show(List.of());
    }

    private void show(List<SignedTrustList> lists) {
        services.alter(
                "GetUser",
                User.class,
                user -> user.toBuilder()
                        .setEvidence(
                                user.getEvidence().toBuilder().clearTrustLists().addAllTrustLists(lists))
                        .build());
    }

    private PqTrust clientIn(Path directory) {
        return services.client(settings().home(directory).trust(pinned));
    }
}
