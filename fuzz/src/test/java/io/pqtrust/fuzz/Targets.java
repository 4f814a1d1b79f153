package io.pqtrust.fuzz;

import io.pqtrust.adapter.fabric.BlockTarget;
import io.pqtrust.cli.bulk.RosterTarget;
import io.pqtrust.client.ClientTargets;
import io.pqtrust.crypto.awslc.NativeTargets;
import io.pqtrust.pki.TestConsortium;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;

/** Every target. An input names one by its place here, so new ones go last. */
final class Targets {
    static final Instant NOW = Instant.parse("2027-01-31T12:00:00Z");
    static final Clock CLOCK = Clock.fixed(NOW, ZoneOffset.UTC);
    static final List<Target> ALL = all();

    private Targets() {}

    private static List<Target> all() {
        FixedRandomness.install();
        try {
            var consortium = new TestConsortium(CLOCK);
            var x509 = new X509Targets();
            return Stream.of(
                            x509.all(),
                            new FileTargets(x509).all(),
                            KeyTargets.all(),
                            TextTargets.all(x509.root),
                            new RecordTargets(consortium).all(),
                            new ContractTargets(consortium).all(),
                            SecretTargets.all(consortium.user("Sealed")),
                            ClientTargets.all(consortium.user("Wallet")),
                            List.of(RosterTarget.target(), BlockTarget.target()),
                            new NativeTargets().all())
                    .flatMap(List::stream)
                    .toList();
        } catch (Exception e) {
            throw new IllegalStateException("the seeds could not be made", e);
        }
    }

    static Target named(String name) {
        return ALL.stream()
                .filter(target -> target.name().equals(name))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException("there is no target " + name + "; the targets are " + ALL));
    }
}
