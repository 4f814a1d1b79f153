package io.pqtrust.pki.vault;

import static io.pqtrust.pki.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.crypto.Secret;
import java.util.List;
import java.util.UUID;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class NestedCipherTest {
    private final NestedCipher cipher = new NestedCipher("trade", VaultId.random(UUID.randomUUID()));
    private final Secret key = Secret.random();
    private final Secret nextKey = Secret.random();
    private final NestedCipher.Core core = cipher.encrypt(0, ByteString.copyFromUtf8("the balance sheet"));
    private final ByteString ciphertext = core.ciphertextUnder(key);
    private final ByteString token = cipher.token(0, ciphertext, key, nextKey);

    @Property(tries = 100, seed = "10")
    void any_sequence_of_rotations_decrypts_under_its_last_key_alone(
            @ForAll @Size(max = 3000) byte[] bytes,
            @ForAll @LongRange(max = 1000) long first,
            @ForAll @IntRange(max = NestedCipher.MAX_LAYERS) int rotations) {
        ByteString content = ByteString.copyFrom(bytes);
        NestedCipher.Core fresh = cipher.encrypt(first, content);
        Secret current = Secret.random();
        ByteString stored = fresh.ciphertextUnder(current);
        for (long epoch = first; epoch < first + rotations; epoch++) {
            Secret old = current;
            current = Secret.random();
            ByteString updated = cipher.update(epoch, stored, cipher.token(epoch, stored, old, current));
            long next = epoch + 1;
            assertRefused(
                    ProblemCode.ALTERED_FILE,
                    "another epoch's",
                    () -> cipher.decrypt(next, updated, old, fresh.hash()));
            stored = updated;
        }

        assertThat(cipher.decrypt(first + rotations, stored, current, fresh.hash()))
                .isEqualTo(content);
        assertThat(stored.size()).isEqualTo(bytes.length + 108 + 96 * rotations);
    }

    @Test
    void a_token_has_236_bytes_and_every_endorser_makes_the_same_of_it() {
        assertThat(token.size()).isEqualTo(236);
        assertThat(cipher.update(0, ciphertext, token)).isEqualTo(cipher.update(0, ciphertext, token));
    }

    @Test
    void a_token_for_another_record_or_epoch_is_refused() {
        ByteString other =
                cipher.encrypt(0, ByteString.copyFromUtf8("the balance sheet")).ciphertextUnder(key);
        ByteString rotated = cipher.update(0, ciphertext, token);

        assertRefused(ProblemCode.WRONG_EPOCH, "another record or epoch", () -> cipher.update(0, other, token));
        assertRefused(ProblemCode.WRONG_EPOCH, "another record or epoch", () -> cipher.update(1, rotated, token));
    }

    @Test
    void a_ciphertext_opens_only_in_its_own_channel_record_and_epoch() {
        for (NestedCipher elsewhere : List.of(
                new NestedCipher("other", cipher.id()), new NestedCipher("trade", VaultId.random(UUID.randomUUID())))) {
            assertRefused(
                    ProblemCode.ALTERED_FILE, "altered", () -> elsewhere.decrypt(0, ciphertext, key, core.hash()));
        }
        assertRefused(ProblemCode.ALTERED_FILE, "altered", () -> cipher.decrypt(1, ciphertext, key, core.hash()));
    }

    @Test
    void every_changed_or_missing_byte_is_noticed() {
        ByteString rotated = cipher.update(0, ciphertext, token);
        for (int at = 0; at < rotated.size(); at++) {
            byte[] changed = rotated.toByteArray();
            changed[at] ^= 1;
            for (ByteString damaged : List.of(ByteString.copyFrom(changed), rotated.substring(0, at))) {
                assertRefused(
                        ProblemCode.ALTERED_FILE, "altered", () -> cipher.decrypt(1, damaged, nextKey, core.hash()));
            }
        }
    }

    @Test
    void a_reader_who_has_the_key_cannot_pass_off_other_content() {
        for (int size : List.of(0, 79, 80, 96, 500)) {
            ByteString forged =
                    cipher.encrypt(0, ByteString.copyFrom(new byte[size])).ciphertextUnder(key);

            assertRefused(ProblemCode.ALTERED_FILE, "altered", () -> cipher.decrypt(0, forged, key, core.hash()));
        }
    }

    @Test
    void content_may_have_one_mebibyte() {
        assertThat(cipher.encrypt(0, ByteString.copyFrom(new byte[1 << 20]))
                        .ciphertextUnder(key)
                        .size())
                .isEqualTo((1 << 20) + 108);
        assertRefused(
                ProblemCode.TOO_LARGE,
                "1048576 bytes",
                () -> cipher.encrypt(0, ByteString.copyFrom(new byte[(1 << 20) + 1])));
    }

    @Test
    void a_ciphertext_too_short_for_its_header_is_not_updated() {
        ByteString cut = ciphertext.substring(0, 10);
        ByteString forIt = token.substring(0, token.size() - 32).concat(NestedCipher.hash(cut));

        assertRefused(ProblemCode.MALFORMED_RECORD, "at least 108 bytes", () -> cipher.update(0, cut, forIt));
    }
}
