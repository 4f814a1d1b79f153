package io.pqtrust.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.client.PqTrust;
import io.pqtrust.client.PqTrustBuilder;
import io.pqtrust.client.PqTrustException;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.Service;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.WalletPasswords;
import io.pqtrust.client.wallet.UnlockedWallet;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;

/** A stack on Fabric in which Org2 runs its own services, with Alice at Org1 and Bob at Org2. Org1's CA certified both. */
record TwoMembers(Stack stack, Members fabric, PqTrust org2, UnlockedWallet alice, UnlockedWallet bob)
        implements AutoCloseable {
    static TwoMembers of(Stack stack, UnlockedWallet alice, UnlockedWallet bob) {
        return new TwoMembers(stack, new Members(stack), org2Settings(stack).build(), alice, bob);
    }

    static PqTrustBuilder org2Settings(Stack stack) {
        return PqTrust.builder()
                .walletPasswords(WalletPasswords.none())
                .environment(stack.running().secondMemberEnvironment())
                .home(stack.home())
                .callTimeout(Timeouts.LIMIT)
                .anchorTimeout(Timeouts.LIMIT);
    }

    Session aliceAtOrg1() {
        return stack.session(alice);
    }

    Session bobAtOrg2() {
        return org2.session(bob.wallet().name());
    }

    Rest org2Admin(Service service) {
        Map<String, String> settings = stack.running().secondMemberEnvironment();
        return new Rest(settings.get(service.variable(Protocol.REST)), Map.of())
                .withToken(settings.get("PQTRUST_TOKEN"));
    }

    /** Asks again while refused, since one member's services hear of a block a little after the other's. */
    static <T> T eventually(Callable<T> call) {
        return Timeouts.await("the other member to hear of it")
                .ignoreExceptionsInstanceOf(PqTrustException.class)
                .until(call, Objects::nonNull);
    }

    /** Sends a key from Alice to Bob, and returns once he has it. */
    SharedKey exchange() {
        SharedKey sent = aliceAtOrg1().send(Stack.serial(bob));
        assertThat(eventually(() -> bobAtOrg2().receive(sent.id())).key()).isEqualTo(sent.key());
        return sent;
    }

    @Override
    public void close() {
        org2.close();
        fabric.close();
    }
}
