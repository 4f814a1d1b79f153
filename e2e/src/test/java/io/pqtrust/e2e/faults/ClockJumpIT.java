package io.pqtrust.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Service;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.WalletPasswords;
import io.pqtrust.client.audit.AuditListener;
import io.pqtrust.devstack.DevStack;
import io.pqtrust.devstack.FreePorts;
import io.pqtrust.devstack.PrivateFiles;
import io.pqtrust.pki.x509.Serial;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One machine's clock jumps, under all three services and the local ledger at once, so wrong dates are anchored. */
@Tag("slow")
class ClockJumpIT {
    private static final String MACHINE = "machine";

    private final Path dir = Path.of(System.getProperty("pqtrust.checkout"), "e2e/target/stack-clock");
    private final ServiceClocks clocks = new ServiceClocks(dir.getParent());

    @Test
    void service_is_back_and_nothing_is_lost_after_a_day_ahead_and_a_day_behind() {
        PrivateFiles.delete(dir);
        try (DevStack stack = DevStack.start(
                        new DevStack.Options(dir, FreePorts.find(), DevStack.Ledger.LOCAL),
                        _ -> {},
                        (_, settings) -> clocks.inject(MACHINE, settings));
                PqTrust client = PqTrust.builder()
                        .walletPasswords(WalletPasswords.none())
                        .environment(stack.environment())
                        .home(dir.resolve("home"))
                        .callTimeout(FaultStack.PATIENCE)
                        .anchorTimeout(FaultStack.PATIENCE)
                        .build()) {
            Stream.of("alice", "bob").forEach(name -> client.enroll(name, EnrollmentOptions.of("CN=" + name)));
            Session alice = client.session("alice");
            Session bob = client.session("bob");
            Serial recipient = bob.wallet().identity().serial();

            for (int days : List.of(1, -1)) {
                SharedKey before = alice.send(recipient);
                clocks.of(MACHINE).setOffset(Duration.ofDays(days));
                awaitHeartbeats(stack, days);

                clocks.of(MACHINE).setOffset(Duration.ZERO);
                long start = System.nanoTime();
                awaitHeartbeats(stack, 0);
                SharedKey after = FaultStack.await("an exchange")
                        .ignoreExceptionsMatching(failure ->
                                failure instanceof RefusedException refusal && refusal.is(ProblemCode.STALE_STATUS))
                        .until(() -> alice.send(recipient), _ -> true);
                IO.println("Back %.1f s after a jump of %d days".formatted((System.nanoTime() - start) / 1e9, days));

                assertThat(List.of(before, after))
                        .allSatisfy(
                                sent -> assertThat(bob.receive(sent.id()).key()).isEqualTo(sent.key()));
            }
            assertThat(client.auditor().run(AuditListener.NONE).discrepancies()).isEmpty();
            assertThat(client.recoveries().getRecoveriesList()).isEmpty();
        }
    }

    /** Until the ledger has taken a heartbeat of the root and of the issuer that is dated this many days from now. */
    private static void awaitHeartbeats(DevStack stack, int days) {
        String query = """
                SELECT signer FROM newest_records WHERE kind = 'heartbeat'
                AND abs(extract(epoch FROM signed_at - now()) - %d * 86400) < 600""".formatted(days);
        FaultStack.await("heartbeats that are " + days + " days off")
                .until(() -> FaultStack.sql(stack.database(Service.CA.toString()), query)
                                .size()
                        == 2);
    }
}
