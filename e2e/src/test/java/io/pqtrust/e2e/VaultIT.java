package io.pqtrust.e2e;

import static io.pqtrust.e2e.Stack.serial;
import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Json;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.confidential.v1.ChangeVaultRequest;
import io.pqtrust.api.confidential.v1.VaultChange;
import io.pqtrust.api.confidential.v1.VaultReading;
import io.pqtrust.api.confidential.v1.VaultRecord;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.RekeyOptions;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.Vault;
import io.pqtrust.client.VaultRotation;
import io.pqtrust.client.VerifiedUser;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.vault.NestedCipher;
import io.pqtrust.pki.vault.VaultId;
import io.pqtrust.pki.vault.VaultMaterials;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@StackTest
@Tag("ledger")
class VaultIT {
    private final Stack stack;
    private final UnlockedWallet owner;
    private final Session alice;
    private final InterceptingProxy between;
    private final Vault vault;
    private final byte[] content = Randomness.bytes(2_000);

    VaultIT(Stack stack) throws IOException {
        this.stack = stack;
        owner = stack.enroll("alice");
        alice = stack.session(owner);
        between = new InterceptingProxy(stack);
        vault = between.client.vault(alice);
    }

    @BeforeEach
    void beHonest() {
        between.hand = InterceptingProxy.HONEST;
    }

    @AfterAll
    void close() {
        between.close();
    }

    @ParameterizedTest
    @EnumSource(Protocol.class)
    void a_record_of_the_largest_size_is_put_rotated_read_and_deleted(Protocol protocol) {
        Vault own = stack.client(protocol).vault(alice);
        byte[] large = Randomness.bytes(1 << 20);
        VaultId id = VaultId.parse(own.put(large).getId());

        VaultRecord rotated = own.rotate(id).record();

        assertThat(rotated.getCurrent().getLayers()).isOne();
        assertThat(rotated.hasPrevious()).isFalse();
        assertThat(own.get(id).content().toByteArray()).isEqualTo(large);
        assertThat(own.list()).contains(rotated);
        own.delete(id);
        assertFails("unknown-vault-record", () -> own.get(id));
        assertFails("too-large", () -> own.put(new byte[(1 << 20) + 1]));
    }

    @Test
    void each_epochs_key_reaches_its_readers_and_no_lapsed_one() {
        UnlockedWallet bob = stack.enroll("bob");
        UnlockedWallet carol = stack.enroll("carol");
        Vault bobs = stack.client().vault(stack.session(bob));
        Vault carols = stack.client().vault(stack.session(carol));
        VaultRecord first = vault.put(content, List.of(found(bob), found(carol)));
        VaultId id = VaultId.parse(first.getId());
        Secret firstKey = stack.session(bob)
                .receive(EnvelopeId.parse(first.getCurrent().getEnvelopeId()))
                .key();
        assertThat(bobs.get(id).owner())
                .isEqualTo(owner.wallet().identity().certificate().subject());
        assertThat(bobs.get(id).content().toByteArray())
                .as("from the stored key")
                .isEqualTo(content);
        assertFails("not-a-party", () -> bobs.rotate(id));

        vault.rotate(id, List.of(found(carol)));

        assertThat(carols.get(id).content().toByteArray()).isEqualTo(content);
        assertFails("not-a-party", () -> bobs.get(id));
        var leaked = new AtomicReference<ByteString>();
        between.alter(
                "/v1/vault/readings",
                VaultReading::newBuilder,
                reading -> leaked.set(reading.getMaterial().getCiphertext()));
        vault.get(id);
        assertRefused(
                ProblemCode.ALTERED_FILE,
                "another epoch's",
                () -> new NestedCipher("pqtrust", id)
                        .decrypt(1, leaked.get(), firstKey, first.getCurrent().getCoreHash()));

        stack.client().rekey(carol.wallet().name(), RekeyOptions.defaults());
        stack.awaitSettled();
        UnlockedWallet renewed = stack.client().wallets().unlock(carol.wallet().name());
        assertThat(vault.rotate(id).readers()).extracting(VerifiedUser::serial).containsExactly(serial(renewed));
        assertThat(stack.client()
                        .vault(stack.session(renewed))
                        .get(id)
                        .content()
                        .toByteArray())
                .isEqualTo(content);

        stack.revoke(renewed);
        VaultRotation without = vault.rotate(id);

        assertThat(without.record().getCurrent().getReadersList()).isEmpty();
        assertThat(without.dropped()).containsExactly(serial(renewed));
    }

    /** A rotation reads, lists invitation keys, rotates, reads and purges. Each call is cut both before and after the adapter has acted. */
    @Test
    void a_crash_at_any_step_of_a_rotation_leaves_the_record_readable_and_the_next_one_finishes() {
        VaultId id = VaultId.parse(vault.put(content).getId());
        for (int step = 0; step < 10; step++) {
            var calls = new AtomicInteger();
            int crash = step;
            between.hand = (_, body, pass) -> {
                if (calls.getAndIncrement() < crash / 2) {
                    return pass.apply(body);
                }
                if (crash % 2 == 1) {
                    var _ = pass.apply(body);
                }
                throw new IllegalStateException();
            };
            assertFails(RefusedException.UNSPECIFIED, () -> vault.rotate(id));

            Vault restarted = stack.client().vault(stack.session(owner));
            assertThat(restarted.get(id).content().toByteArray())
                    .as("after step %d", step)
                    .isEqualTo(content);
            assertThat(restarted.rotate(id).record().hasPrevious()).isFalse();
        }
    }

    @Test
    void a_garbage_token_loses_nothing_and_the_next_rotation_mends_it() {
        VaultId id = VaultId.parse(
                vault.put(content, List.of(found(stack.enroll("bob")))).getId());
        between.hand = (path, body, pass) -> pass.apply(path.equals("/v1/vault") ? garbled(body) : body);
        assertFails("altered-file", () -> vault.rotate(id, List.of()));
        beHonest();

        assertThat(vault.get(id).content().toByteArray()).isEqualTo(content);
        assertFails("wrong-epoch", () -> vault.rotate(id));
        VaultRecord mended = vault.rotate(id, List.of()).record();

        assertThat(mended.getCurrent().getNumber()).isEqualTo(2);
        assertThat(mended.hasPrevious()).isFalse();
        assertThat(vault.get(id).content().toByteArray()).isEqualTo(content);
    }

    @Test
    void a_change_whose_answer_was_lost_takes_effect_once() {
        VaultId id = VaultId.parse(vault.put(content).getId());
        between.hand = (_, body, pass) -> {
            var _ = pass.apply(body);
            return pass.apply(body);
        };

        assertThat(vault.rotate(id).record().getCurrent().getNumber()).isOne();
    }

    @Test
    void a_rotation_that_the_adapter_swallowed_is_no_success() {
        VaultId id = VaultId.parse(vault.put(content).getId());
        byte[] repeat = between.changes().getLast().body().toByteArray();
        between.hand = (path, body, pass) -> pass.apply(path.equals("/v1/vault") ? repeat : body);

        assertFails("wrong-epoch", () -> vault.rotate(id));
    }

    @Test
    void another_user_and_the_adapter_cannot_pass_their_own_content_off_under_a_records_id() {
        VaultId id = VaultId.parse(vault.put(content).getId());
        NestedCipher.Core core = new NestedCipher("pqtrust", id).encrypt(0, ByteString.copyFromUtf8("forged"));
        SharedKey sent = stack.session(stack.enroll("mallory"))
                .send(serial(owner), "vault pqtrust/" + id + " epoch 0 core " + Records.hex(core.hash()));
        between.alter("/v1/vault/readings", VaultReading::newBuilder, reading -> {
            reading.getRecordBuilder()
                    .getCurrentBuilder()
                    .setCoreHash(core.hash())
                    .setEnvelopeId(sent.id().toString());
            reading.getMaterialBuilder().clearOwnerKey().setCiphertext(core.ciphertextUnder(sent.key()));
        });

        assertFails("untrusted", () -> vault.get(id));
    }

    @Test
    void an_adapter_cannot_add_itself_to_the_readers() {
        VaultId id = VaultId.parse(vault.put(content).getId());
        between.alter(
                "/v1/vault/readings",
                VaultReading::newBuilder,
                reading -> reading.getRecordBuilder()
                        .getCurrentBuilder()
                        .addReadersBuilder()
                        .setUserId(UUID.randomUUID().toString()));

        assertFails("altered-file", () -> vault.rotate(id));
    }

    @Test
    void a_record_is_encrypted_afresh_after_32_layers_and_outlasts_a_change_of_keys() {
        assumeFalse(stack.isOnFabric(), "the SDK's part is the same on both ledgers");
        String name = stack.enroll("dave").wallet().name();
        Vault before = stack.client().vault(stack.client().session(name));
        VaultId id = VaultId.parse(before.put(content).getId());
        for (int layers = 1; layers <= 32; layers++) {
            assertThat(before.rotate(id).record().getCurrent().getLayers()).isEqualTo(layers);
        }
        stack.client().rekey(name, RekeyOptions.defaults());
        Vault after = stack.client().vault(stack.client().session(name));

        assertThat(after.rotate(id).record().getCurrent().getLayers()).isZero();
        assertThat(after.get(id).content().toByteArray()).isEqualTo(content);
    }

    /** As a faulty client would make and sign it. */
    private byte[] garbled(byte[] body) {
        var request = new InterceptingProxy.Seen("", ByteString.copyFrom(body), Duration.ZERO)
                .as(ChangeVaultRequest.newBuilder());
        request.getMaterialBuilder()
                .setToken(ByteString.copyFrom(new byte[9])
                        .concat(request.getMaterial().getToken().substring(9)));
        VaultChange change = Purpose.VAULT_CHANGE.peek(request.getChange(), VaultChange.parser()).toBuilder()
                .setMaterialHash(VaultMaterials.hash(request.getMaterial()))
                .build();
        return Json.print(
                request.setChange(Purpose.VAULT_CHANGE.sign(found(owner).consortium(), change, owner.identityKey()))
                        .build());
    }

    private VerifiedUser found(UnlockedWallet user) {
        return alice.directory().find(serial(user));
    }

    static void assertFails(String code, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        RefusedException.class,
                        refusal -> assertThat(refusal.code())
                                .as(refusal.getMessage())
                                .isEqualTo(code));
    }
}
