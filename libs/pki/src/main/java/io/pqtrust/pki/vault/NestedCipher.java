package io.pqtrust.pki.vault;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Randomness;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.record.Records;
import java.security.GeneralSecurityException;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Nested AES-256-GCM for one record, after Boneh, Eskandarian, Kim and Shih. A ciphertext is a header and a body. The
 * epoch's key opens the header, which holds the keys of the body's outermost layer, and each layer holds those of the next.
 */
public record NestedCipher(String channel, VaultId id) {
    public static final int MAX_CONTENT_BYTES = 1 << 20;

    /** After this many updates a record must be encrypted afresh, which bounds its size and the time to open it. */
    public static final int MAX_LAYERS = 32;

    private static final int VERSION = 1;
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BYTES = 16;
    private static final int KEYS_BYTES = 2 * Secret.KEY_BYTES;
    private static final int HEADER_BYTES = NONCE_BYTES + KEYS_BYTES + TAG_BYTES;
    private static final int LINK_BYTES = KEYS_BYTES + TAG_BYTES;

    /** What encrypting adds to the content. */
    public static final int OVERHEAD_BYTES = HEADER_BYTES + TAG_BYTES;

    /** The new header, the link, the new body key, and the hash of the ciphertext that it is for. */
    public static final int TOKEN_BYTES = HEADER_BYTES + LINK_BYTES + Secret.KEY_BYTES + Sha256.BYTES;

    /** A key that encrypts one message needs no nonce, and endorsers could not agree on a random one. */
    private static final byte[] SINGLE_USE = new byte[NONCE_BYTES];

    /** Content under its innermost layer, which no update changes. It does not yet depend on an epoch's key. */
    public final class Core {
        private final long epoch;
        private final Keys keys = Keys.random();
        private final ByteString body;

        private Core(long epoch, ByteString content) {
            this.epoch = epoch;
            body = seal("body", epoch, keys.body(), SINGLE_USE, content);
        }

        /** Every reader could encrypt under an epoch's key, so the owner vouches for this hash with the key. */
        public ByteString hash() {
            return NestedCipher.hash(body);
        }

        public ByteString ciphertextUnder(Secret epochKey) {
            return header(epoch, epochKey, keys).concat(body);
        }
    }

    private record Keys(Secret body, Secret link) {
        static Keys random() {
            return new Keys(Secret.random(), Secret.random());
        }

        static Keys of(ByteString bytes) {
            return new Keys(
                    Secret.of(bytes.substring(0, Secret.KEY_BYTES).toByteArray()),
                    Secret.of(bytes.substring(Secret.KEY_BYTES).toByteArray()));
        }

        ByteString bytes() {
            return ByteString.copyFrom(body.reveal()).concat(ByteString.copyFrom(link.reveal()));
        }
    }

    public static ByteString hash(ByteString ciphertext) {
        return ByteString.copyFrom(Sha256.of(ciphertext.toByteArray()));
    }

    public static void requireFits(long contentBytes) {
        if (contentBytes > MAX_CONTENT_BYTES) {
            throw new ProblemException(
                    ProblemCode.TOO_LARGE,
                    "a vault record may have " + MAX_CONTENT_BYTES
                            + " bytes; seal a larger file, or encrypt it and keep its key in the vault");
        }
    }

    public Core encrypt(long epoch, ByteString content) {
        requireFits(content.size());
        return new Core(epoch, content);
    }

    /** What takes a ciphertext of this epoch to the next. It holds neither key. */
    public ByteString token(long epoch, ByteString ciphertext, Secret key, Secret nextKey) {
        Keys inner = openHeader(epoch, key, ciphertext);
        Keys outer = Keys.random();
        return header(epoch + 1, nextKey, outer)
                .concat(seal("link", epoch + 1, outer.link(), SINGLE_USE, inner.bytes()))
                .concat(ByteString.copyFrom(outer.body().reveal()))
                .concat(hash(ciphertext));
    }

    /** The next epoch's ciphertext. It is deterministic and needs no secret, so it cannot tell whether that will open. */
    public ByteString update(long epoch, ByteString ciphertext, ByteString token) {
        Records.require(token.size() == TOKEN_BYTES, "a rotation's token has " + TOKEN_BYTES + " bytes");
        Records.require(ciphertext.size() >= OVERHEAD_BYTES, "a ciphertext has at least " + OVERHEAD_BYTES + " bytes");
        int keyAt = HEADER_BYTES + LINK_BYTES;
        int hashAt = keyAt + Secret.KEY_BYTES;
        if (!token.substring(hashAt).equals(hash(ciphertext))) {
            throw new ProblemException(
                    ProblemCode.WRONG_EPOCH,
                    "the token was made for another record or epoch than epoch " + epoch + " of " + id);
        }
        Secret bodyKey = Secret.of(token.substring(keyAt, hashAt).toByteArray());
        ByteString linked = ciphertext.substring(HEADER_BYTES).concat(token.substring(HEADER_BYTES, keyAt));
        return token.substring(0, HEADER_BYTES).concat(seal("body", epoch + 1, bodyKey, SINGLE_USE, linked));
    }

    /** Opens layer after layer, down to the core with this hash. */
    public ByteString decrypt(long epoch, ByteString ciphertext, Secret key, ByteString coreHash) {
        Keys keys = openHeader(epoch, key, ciphertext);
        ByteString body = ciphertext.substring(HEADER_BYTES);
        for (long layer = epoch; epoch - layer <= MAX_LAYERS; layer--) {
            ByteString inside = open("body", layer, keys.body(), SINGLE_USE, body);
            if (hash(body).equals(coreHash)) {
                return inside;
            }
            if (inside.size() < LINK_BYTES) {
                break;
            }
            int linkAt = inside.size() - LINK_BYTES;
            keys = Keys.of(open("link", layer, keys.link(), SINGLE_USE, inside.substring(linkAt)));
            body = inside.substring(0, linkAt);
        }
        throw unopened(null);
    }

    private ByteString header(long epoch, Secret key, Keys keys) {
        byte[] nonce = Randomness.bytes(NONCE_BYTES);
        return ByteString.copyFrom(nonce).concat(seal("header", epoch, key, nonce, keys.bytes()));
    }

    private Keys openHeader(long epoch, Secret key, ByteString ciphertext) {
        if (ciphertext.size() < OVERHEAD_BYTES) {
            throw unopened(null);
        }
        byte[] nonce = ciphertext.substring(0, NONCE_BYTES).toByteArray();
        return Keys.of(open("header", epoch, key, nonce, ciphertext.substring(NONCE_BYTES, HEADER_BYTES)));
    }

    private ByteString seal(String part, long epoch, Secret key, byte[] nonce, ByteString plaintext) {
        return run(Cipher.ENCRYPT_MODE, part, epoch, key, nonce, plaintext);
    }

    private ByteString open(String part, long epoch, Secret key, byte[] nonce, ByteString sealed) {
        if (sealed.size() < TAG_BYTES) {
            throw unopened(null);
        }
        return run(Cipher.DECRYPT_MODE, part, epoch, key, nonce, sealed);
    }

    private ByteString run(int mode, String part, long epoch, Secret key, byte[] nonce, ByteString input) {
        try {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(
                    mode, new SecretKeySpec(key.reveal(), "AES"), new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce));
            cipher.updateAAD(Transcript.of("vault " + part)
                    .add(VERSION)
                    .add(channel)
                    .add(id.hex())
                    .add(epoch)
                    .bytes());
            return ByteString.copyFrom(cipher.doFinal(input.toByteArray()));
        } catch (AEADBadTagException e) {
            throw unopened(e);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java runtime lacks AES-GCM", e);
        }
    }

    private ProblemException unopened(@Nullable Throwable cause) {
        return new ProblemException(
                ProblemCode.ALTERED_FILE, "vault record " + id + " was altered, or this key is another epoch's", cause);
    }
}
