package io.pqtrust.e2e;

import static io.pqtrust.e2e.Timing.median;
import static io.pqtrust.e2e.Timing.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.confidential.v1.ChangeVaultRequest;
import io.pqtrust.api.confidential.v1.VaultMaterial;
import io.pqtrust.client.Vault;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.devstack.DevStack;
import io.pqtrust.pki.vault.VaultId;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Times rotations of a 64 KB record on two peers, in turn with transactions that write nothing. It runs only when named. */
@Tag("fabric")
class VaultBenchmark {
    private static final int WARM_UP = 31;
    private static final int ROUNDS = 25;

    @Test
    void a_rotation_against_a_bare_transaction() throws IOException {
        try (Stack stack = Stack.fresh("benchmark", DevStack.Ledger.FABRIC);
                var fabric = new Members(stack);
                var between = new InterceptingProxy(stack)) {
            Vault vault = between.client.vault(stack.session(stack.enroll("owner")));
            byte[] content = Randomness.bytes(64 << 10);
            VaultId practice = VaultId.parse(vault.put(content).getId());
            IntStream.range(0, WARM_UP).forEach(_ -> vault.rotate(practice));
            VaultId id = VaultId.parse(vault.put(content).getId());
            List<Double> bare = new ArrayList<>();
            List<Double> whole = new ArrayList<>();
            List<Double> rotating = new ArrayList<>();
            for (int round = 0; round < ROUNDS; round++) {
                bare.add(seconds(() -> fabric.submitBare(List.of())));
                between.seen.clear();
                whole.add(seconds(() -> vault.rotate(id)));
                rotating.add(between.changes().getFirst().time().toNanos() / 1e9);
            }
            assertThat(vault.get(id).content().toByteArray()).isEqualTo(content);

            VaultMaterial sent = between.changes()
                    .getFirst()
                    .as(ChangeVaultRequest.newBuilder())
                    .getMaterial();
            String report = String.format(
                    Locale.ROOT,
                    """
                    bare transaction, median: %.0f ms
                    rotation, from the request to its commit: %.0f ms, %.2f times that (target: 1.5)
                    the whole of `rotate`, with both reads and the purge: %.0f ms
                    token: %d bytes, and %d with the owner's wrapped key (target: under 300)
                    """,
                    1000 * median(bare),
                    1000 * median(rotating),
                    median(rotating) / median(bare),
                    1000 * median(whole),
                    sent.getToken().size(),
                    sent.getSerializedSize());
            IO.print(report);
            Files.writeString(Stack.CHECKOUT.resolve("e2e/target/vault.txt"), report);
        }
    }
}
