package io.pqtrust.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.pqtrust.api.v1.Anchor;
import io.pqtrust.api.v1.AnchorState;
import java.nio.file.Path;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** What the tests against {@link ScriptedServices} share. Their addresses are never dialled. */
public abstract class ScriptedTest {
    static final EnrollmentOptions ALICE = EnrollmentOptions.of("CN=Alice,O=Bank A");
    static final Anchor PENDING =
            Anchor.newBuilder().setState(AnchorState.ANCHOR_STATE_PENDING).build();
    static final Anchor REJECTED = Anchor.newBuilder()
            .setState(AnchorState.ANCHOR_STATE_REJECTED)
            .setReason("the policy forbids it")
            .build();

    public final ScriptedServices services = new ScriptedServices();

    @TempDir
    public Path home;

    @AfterEach
    public void closeClients() {
        services.clients.forEach(PqTrust::close);
    }

    public PqTrustBuilder settings() {
        return PqTrust.builder()
                .home(home)
                .walletPasswords(WalletPasswords.none())
                .token("operator")
                .address(Service.CA, "https://ca.invalid")
                .address(Service.KEX, "https://kex.invalid");
    }

    public PqTrust client() {
        return services.client(settings());
    }

    public static void assertFails(ThrowingCallable call, String code, String words) {
        assertThatExceptionOfType(PqTrustException.class)
                .isThrownBy(call)
                .withMessageContaining(words)
                .satisfies(failure -> assertThat(failure.code()).isEqualTo(code));
    }
}
