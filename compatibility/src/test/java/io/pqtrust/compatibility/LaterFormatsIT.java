package io.pqtrust.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Message;
import io.pqtrust.api.confidential.v1.VaultRecord;
import io.pqtrust.api.contract.v1.StoredPrekey;
import io.pqtrust.api.ledger.v1.LocalTransaction;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.SignedTrustList;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrust;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.receipt.ReceiptFile;
import io.pqtrust.pki.receipt.ReceiptVerifier;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.trust.TrustListDraft;
import io.pqtrust.pki.trust.TrustListFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The first release's files, made to claim the next version, ask for an upgrade and are not taken for damaged. */
class LaterFormatsIT {
    static final String REFUSAL = "has format version 2, and this release reads version 1; upgrade pqtrust";

    /** For the formats that have had a second version. */
    private static final String SECOND_REFUSAL =
            "has format version 3, and this release reads version 2; upgrade pqtrust";

    private final DataSet data;

    @TempDir
    Path dir;

    LaterFormatsIT() throws IOException {
        data = Release.all().getFirst().data();
    }

    /** Of every JSON file, and every batch of prekeys, at or under this path. */
    static void raiseVersions(Path path) throws IOException {
        try (Stream<Path> files = Files.walk(path)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (file.toString().endsWith(".batch")) {
                    byte[] slots = Files.readAllBytes(file);
                    // In each slot of 256 bytes, the version follows an id, a length and a tag.
                    for (int version = 34; version < slots.length; version += 256) {
                        slots[version] = (byte) (2 * slots[version]);
                    }
                    Files.write(file, slots);
                } else {
                    Files.writeString(file, Files.readString(file).replaceFirst("\"version\": ?1", "\"version\":2"));
                }
            }
        }
    }

    @Test
    void a_wallet() throws IOException {
        raiseVersions(DataSet.copy(data.home(), dir).resolve("wallets/alice.json"));

        assertRefused(() -> PqTrust.builder().home(dir).wallets().read("alice"));
    }

    @Test
    void an_envelope() throws IOException {
        Signed later = Signed.parseFrom(data.bytes("waiting.envelope")).toBuilder()
                .setVersion(3)
                .build();

        assertThatThrownBy(() -> SealedEnvelope.of(later)).hasMessageEndingWith(SECOND_REFUSAL);
    }

    @Test
    void a_receipt() throws IOException {
        Signed receipt = Signed.parseFrom(ReceiptFile.read(PkiFile.of(data.bytes("digest.receipt"))));
        ReceiptVerifier verifier = ReceiptVerifier.trusting(PkiFile.of(data.bytes("trust-list.pem")));

        assertRefused(
                () -> verifier.verify(receipt.toBuilder().setVersion(2).build().toByteString()));
    }

    @Test
    void a_trust_list() throws IOException {
        SignedTrustList first =
                TrustListFile.read(data.bytes("trust-list.pem")).getFirst().signed();
        byte[] later =
                TrustListFile.write(first.toBuilder().setVersion(3).build()).getBytes(UTF_8);

        String refusal = "has format version 3, and this release reads version 2; upgrade pqtrust";
        assertThatThrownBy(() -> TrustListFile.read(later)).hasMessageEndingWith(refusal);
        assertThatThrownBy(() -> TrustListDraft.read(PkiFile.of(later))).hasMessageEndingWith(refusal);
    }

    @Test
    void a_code() throws IOException {
        String later = data.told("code").replaceFirst("pqc1_", "pqc2_");

        assertRefused(() -> EnrollmentOptions.ofCode(later));
    }

    @Test
    void the_ledgers_state_and_blocks() {
        for (Message later : List.of(
                StoredPrekey.newBuilder().setVersion(2).build(),
                VaultRecord.newBuilder().setVersion(2).build(),
                LocalTransaction.newBuilder().setVersion(2).build())) {
            assertRefused(() -> Records.stored(later.getParserForType(), later.toByteArray()));
        }
        byte[] signed = Signed.newBuilder().setVersion(3).build().toByteArray();
        assertThatThrownBy(() -> Records.stored(Signed.parser(), signed)).hasMessageEndingWith(SECOND_REFUSAL);
    }

    @Test
    void lab_results() throws IOException {
        Path later = Files.copy(data.file("lab-results.json"), dir.resolve("results.json"));
        raiseVersions(later);

        assertThat(LabCommand.run(2, dir, "report", later)).contains(REFUSAL);
    }

    private static void assertRefused(ThrowingCallable reading) {
        assertThatThrownBy(reading).hasMessageEndingWith(REFUSAL);
    }
}
