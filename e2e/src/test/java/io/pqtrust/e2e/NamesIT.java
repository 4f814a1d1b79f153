package io.pqtrust.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.client.AmbiguousNameException;
import io.pqtrust.client.Directory;
import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.wallet.UnlockedWallet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@StackTest
class NamesIT {
    private final Stack stack;

    NamesIT(Stack stack) {
        this.stack = stack;
    }

    @Test
    void a_leavers_name_passes_neither_to_another_organisation_nor_to_a_namesake(@TempDir Path dir) throws IOException {
        String bob = stack.name("Robert");
        UnlockedWallet colleague = enroll("CN=" + stack.name("Bea") + ",O=Bank B");
        UnlockedWallet leaver = enroll("CN=" + bob + ",O=Bank B");
        enroll("CN=" + bob + ",O=Bank C");
        Directory directory = stack.session(colleague).directory();
        assertThat(directory.find(bob).serial()).isEqualTo(Stack.serial(leaver));

        stack.revoke(leaver);
        stack.awaitSettled();

        Path file = Files.writeString(dir.resolve("record"), "for Bank B");
        assertThat(stack.cli()
                        .json(
                                1,
                                "vault",
                                "put",
                                file,
                                "--as",
                                colleague.wallet().name(),
                                "--to",
                                bob)
                        .required("error")
                        .stringValue())
                .contains("O=Bank B", "has left");
        assertThat(stack.client().vault(stack.session(colleague)).list()).isEmpty();

        enroll("CN=" + bob + ",O=Bank B");
        assertThatThrownBy(() -> directory.find(bob))
                .isInstanceOf(AmbiguousNameException.class)
                .hasMessageContaining(Stack.serial(leaver) + "), who has left");
    }

    private UnlockedWallet enroll(String subject) {
        String wallet = stack.name("user");
        stack.client().enroll(wallet, EnrollmentOptions.of(subject));
        return stack.client().wallets().unlock(wallet);
    }
}
