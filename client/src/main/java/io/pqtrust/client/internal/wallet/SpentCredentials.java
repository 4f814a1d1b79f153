package io.pqtrust.client.internal.wallet;

import io.pqtrust.api.Json;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Wallet;
import io.pqtrust.client.internal.AtomicOutput;
import io.pqtrust.client.internal.FileModes;
import io.pqtrust.client.wallet.v1.SpentCredentialFile;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.proof.Challenge;
import io.pqtrust.pki.proof.SignedCredential;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;

/** Remembers the one use of each credential, beside the wallet. Two proofs from one would say more than either. */
public record SpentCredentials(Wallet wallet) {
    private static final int VERSION = 1;

    public boolean contains(SignedCredential credential) {
        return !Files.notExists(path(credential));
    }

    /** Returns once the use is on the disk. The same use may be repeated, since it reveals the same bytes. */
    public void spend(SignedCredential credential, Challenge challenge, long atLeast) {
        SpentCredentialFile use = SpentCredentialFile.newBuilder()
                .setVersion(VERSION)
                .setVerifier(challenge.verifier())
                .setNonce(challenge.nonce())
                .setAtLeast(atLeast)
                .build();
        Path file = path(credential);
        try {
            FileModes.createDirectories(directory());
            try (FileChannel mark = FileChannel.open(
                    file,
                    Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE, StandardOpenOption.SYNC),
                    FileModes.mode(file, "rw-------"))) {
                mark.write(ByteBuffer.wrap(Json.print(use)));
            } catch (FileAlreadyExistsException spent) {
                requireRepeat(file, use);
            }
            AtomicOutput.sync(directory());
        } catch (IOException e) {
            throw WalletErrors.unwritable(file, e);
        }
    }

    private static void requireRepeat(Path file, SpentCredentialFile use) throws IOException {
        byte[] content = Files.readAllBytes(file);
        var earlier = SpentCredentialFile.newBuilder();
        boolean damaged = Problems.refusal(() -> Json.merge(content, earlier, Json.Unknown.SKIP))
                .isPresent();
        WalletErrors.requireKnown(file, earlier.getVersion(), VERSION);
        if (damaged || !earlier.build().equals(use)) {
            throw new RefusedException(
                    ProblemCode.CREDENTIAL_SPENT,
                    "the credential has been used, and a second proof would leak its number; ask its issuer for another");
        }
    }

    private Path directory() {
        return wallet.path().resolveSibling(wallet.name() + ".credentials");
    }

    private Path path(SignedCredential credential) {
        return directory().resolve(credential.fingerprint() + ".spent");
    }
}
