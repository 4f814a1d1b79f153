package io.pqtrust.e2e;

import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.Envelope;
import io.pqtrust.api.record.v1.EnvelopeEntry;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Transcript;
import java.security.GeneralSecurityException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;

/** Works on an envelope by docs/reference/protocol.md with every private key it has, and none of the product's envelope code. */
record EnvelopeAttacker(String consortium, List<PrivateKey> keys) {
    /** Tries each key on each ciphertext, and each secret alone and in every pair. */
    Set<Secret> recover(Envelope envelope) {
        Set<Secret> found = new HashSet<>();
        for (EnvelopeEntry entry : envelope.getEntriesList()) {
            Transcript info = Transcript.of("key wrap")
                    .add(Transcript.of("envelope entry")
                            .add(2)
                            .add(consortium)
                            .add(envelope.getId().toByteArray())
                            .add(envelope.getSenderHash().toByteArray())
                            .add(envelope.getTime().getSeconds())
                            .add(envelope.getExpiresAt().getSeconds())
                            .add(envelope.getEncryptedContext().toByteArray())
                            .add(envelope.getKeyCommitment().toByteArray())
                            .add(entry.getCertificateHash().toByteArray())
                            .add(entry.getKemCiphertext().toByteArray())
                            .add(entry.getPrekeyId().toByteArray())
                            .add(entry.getPrekeyCiphertext().toByteArray())
                            .hash());
            List<ByteString> seconds = secrets(entry.getPrekeyCiphertext());
            for (ByteString first : secrets(entry.getKemCiphertext())) {
                for (ByteString second : seconds) {
                    unwrap(Secret.of(first.concat(second).toByteArray()).derive(info), entry.getWrappedKey())
                            .ifPresent(found::add);
                }
            }
        }
        return found;
    }

    private List<ByteString> secrets(ByteString ciphertext) {
        return Stream.concat(
                        Stream.of(ByteString.EMPTY),
                        keys.stream()
                                .filter(key -> key.algorithm().kind() == Algorithm.Kind.KEM
                                        && key.algorithm().outputBytes() == ciphertext.size())
                                .map(key -> ByteString.copyFrom(key.decapsulate(ciphertext.toByteArray())
                                        .reveal())))
                .toList();
    }

    private static Optional<Secret> unwrap(Secret wrappingKey, ByteString wrapped) {
        try {
            Cipher cipher = Cipher.getInstance("AES/KW/NoPadding");
            cipher.init(Cipher.DECRYPT_MODE, new SecretKeySpec(wrappingKey.reveal(), "AES"));
            return Optional.of(Secret.of(cipher.doFinal(wrapped.toByteArray())));
        } catch (GeneralSecurityException wrongKey) {
            return Optional.empty();
        }
    }
}
