package io.pqtrust.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.kex.v1.Exchange;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Session;
import io.pqtrust.client.WalletPasswords;
import io.pqtrust.client.wallet.PostgresWalletStore;
import io.pqtrust.client.wallet.WalletStore.Kind;
import io.pqtrust.devstack.FreePorts;
import io.pqtrust.devstack.postgres.Database;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of the guide to replicas, and so the hand-over example. It needs JAVA_17, Bash and curl. */
@StackTest
@Tag("openssl")
class ReplicasGuideIT {
    private static final String PASSWORD = "of Bank B's replicas";

    private final Stack stack;

    @TempDir
    Path dir;

    ReplicasGuideIT(Stack stack) {
        this.stack = stack;
    }

    @Test
    void three_replicas_open_two_hundred_files_that_waited_while_one_is_killed() throws IOException {
        Database database = stack.running().postgres().database("bank-b");
        String commands = Pattern.compile("(?s)```sh\n(.*?)```")
                .matcher(Files.readString(Stack.CHECKOUT.resolve("docs/guides/replicas.md")))
                .results()
                .map(block -> block.group(1))
                .collect(joining())
                .replace("8441 8442 8443", freePorts());
        String script = "set -e; trap 'kill $(jobs -p) 2>/dev/null || true' EXIT; cd \"$0\"\n" + commands;

        ProcessResult run = ProcessResult.run(
                List.of("timeout", "230", "bash", "-c", script, Stack.CHECKOUT.toString()),
                stack.cli()
                        .with("PATH", System.getenv("PATH"))
                        .with("TMPDIR", dir.toString())
                        .with(
                                "JAVA_HOME",
                                Path.of(ExamplesIT.program("JAVA_17"))
                                        .toRealPath()
                                        .getParent()
                                        .getParent()
                                        .toString())
                        .with("JDK_JAVA_OPTIONS", "-showversion -Xmx256m -XX:+UseSerialGC -XX:TieredStopAtLevel=1")
                        .with("PQTRUST_HOME", dir.toString())
                        .with("PQTRUST_WALLET_PASSWORD", PASSWORD)
                        .with("HAND_OVER_DATABASE", urlOf(database))
                        .environment());

        assertThat(run.exited(0).err())
                .contains("version \"17", "curl: (7)")
                .doesNotContain("curl: (22)", "copy of the wallet");
        assertThat(Tables.rows(database, "SELECT convert_from(content, 'UTF8') AS record FROM records"))
                .extracting(row -> row.get("record").toStringUtf8())
                .containsExactlyInAnyOrderElementsOf(IntStream.rangeClosed(1, 200)
                        .mapToObj(n -> "{\"customer\": " + n + "}\n")
                        .toList());
        var store = new PostgresWalletStore(Tables.source(database));
        try (PqTrust fourth = stack.clientSettings()
                .walletStore(store)
                .walletPasswords(WalletPasswords.of(PASSWORD.toCharArray()))
                .build()) {
            Session bankB = fourth.session("onboarding");
            assertThat(bankB.inbox()).hasSize(200).allMatch(Exchange::getAcknowledged);
            assertThat(bankB.files().keys().list()).hasSize(200);
            assertThat(store.list("onboarding", Kind.FALLBACK_PREKEY, "").keySet())
                    .as("only the replacement of the prekey that the backlog used")
                    .hasSize(1);
            assertThat(bankB.topUpPrekeys().getFallback().getUsed()).isFalse();
        }
    }

    private static String urlOf(Database database) {
        return database.jdbcUrl() + (database.jdbcUrl().contains("?") ? "&" : "?") + "user=" + database.username()
                + "&password=" + URLEncoder.encode(database.password(), UTF_8);
    }

    private static String freePorts() {
        int first = FreePorts.find();
        return first + " " + (first + 1) + " " + (first + 2);
    }
}
