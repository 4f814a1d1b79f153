package io.pqtrust.client.internal.prekeys;

import io.pqtrust.api.Json;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.client.PrivateFile;
import io.pqtrust.client.WalletException;
import io.pqtrust.client.WalletException.Reason;
import io.pqtrust.client.internal.AtomicOutput;
import io.pqtrust.client.internal.FileFailures;
import io.pqtrust.client.internal.FileModes;
import io.pqtrust.client.internal.wallet.WalletErrors;
import io.pqtrust.client.internal.wallet.WalletKeyWrap;
import io.pqtrust.client.wallet.CertificateChain;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.client.wallet.v1.PrekeyFile;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.envelope.PrekeyId;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The private halves of a user's prekeys, beside the wallet. Each has a file that is written once, so processes need no
 * lock, and no copy is left by a rewrite or by a backup of the wallet. Each is encrypted under a key derived from the
 * wallet's KEM key, and so is behind the wallet's password.
 */
public record PrekeyFiles(UnlockedWallet user, String suffix) {
    private static final int VERSION = 1;

    /** The one-time prekeys. */
    public PrekeyFiles(UnlockedWallet user) {
        this(user, ".prekey");
    }

    /** These are named apart, so that no envelope can pass one off as a one-time prekey and have it deleted. */
    static PrekeyFiles ofFallbacks(UnlockedWallet user) {
        return new PrekeyFiles(user, ".fallback");
    }

    public Path directory() {
        return user.wallet().path().resolveSibling(user.wallet().name() + ".prekeys");
    }

    boolean has(PrekeyId id) {
        return !Files.notExists(path(id));
    }

    /** Returns once the key is on the disk. */
    void write(PrekeyId id, PrivateKey key, Instant expiresAt, CertificateChain holder) {
        try {
            PrekeyFile content = PrekeyFile.newBuilder()
                    .setVersion(VERSION)
                    .setExpiresAt(expiresAt.getEpochSecond())
                    .setWrappedKey(new WalletKeyWrap(user).wrap(holder, purpose(id), key.encoded()))
                    .build();
            FileModes.createDirectories(directory());
            PrivateFile.replace(path(id), Json.print(content));
        } catch (IOException e) {
            throw WalletErrors.unwritable(path(id), e);
        }
    }

    public Optional<PrivateKey> read(PrekeyId id, CertificateChain holder) {
        Path file = path(id);
        try {
            return Optional.of(PrivateKey.decode(new WalletKeyWrap(user)
                    .unwrap(holder, purpose(id), parse(file).getWrappedKey())
                    .orElseThrow(() -> new ProblemException(ProblemCode.ALTERED_FILE, "its key does not unwrap"))));
        } catch (IOException | ProblemException e) {
            if (!has(id)) {
                return Optional.empty();
            }
            String reason = e instanceof IOException failure ? FileFailures.reason(failure) : "it is damaged";
            throw new WalletException(Reason.UNREADABLE, "cannot read the prekey in " + file + ": " + reason, e);
        }
    }

    public void delete(PrekeyId id) {
        erase(path(id));
    }

    /** No envelope outlives its prekey, so this needs no service's word on which are still wanted. */
    public void deleteExpired(Instant now) {
        for (PrekeyId id : ids()) {
            if (hasExpired(path(id), now)) {
                delete(id);
            }
        }
    }

    List<PrekeyId> ids() {
        try (Stream<Path> files = Files.list(directory())) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.matches("[0-9a-f]{64}" + Pattern.quote(suffix)))
                    .map(name -> PrekeyId.parse(name.substring(0, name.length() - suffix.length())))
                    .toList();
        } catch (NoSuchFileException noneMadeYet) {
            return List.of();
        } catch (IOException e) {
            throw WalletErrors.unwritable(directory(), e);
        }
    }

    private static boolean hasExpired(Path file, Instant now) {
        try {
            return parse(file).getExpiresAt() < now.getEpochSecond();
        } catch (IOException | ProblemException | WalletException deletedMeanwhileOrNotOurs) {
            return false;
        }
    }

    private static PrekeyFile parse(Path file) throws IOException {
        var content = PrekeyFile.newBuilder();
        Json.merge(Files.readAllBytes(file), content, Json.Unknown.SKIP);
        WalletErrors.requireKnown(file, content.getVersion(), VERSION);
        if (content.getVersion() != VERSION) {
            throw new ProblemException(ProblemCode.MALFORMED_FILE, "it has no version");
        }
        return content.build();
    }

    /**
     * Unlinks the file before overwriting it, so that a crash leaves the whole key or none. Overwriting helps on some
     * file systems only.
     */
    private void erase(Path file) {
        try (FileChannel content = FileChannel.open(file, StandardOpenOption.WRITE)) {
            Files.delete(file);
            content.write(ByteBuffer.allocate(Math.toIntExact(content.size())), 0);
            content.force(true);
            AtomicOutput.sync(directory());
        } catch (NoSuchFileException gone) {
            // Acknowledged before.
        } catch (IOException e) {
            throw WalletErrors.unwritable(file, e);
        }
    }

    private static Transcript purpose(PrekeyId id) {
        return Transcript.of("prekey file").add(VERSION).add(id.bytes().toByteArray());
    }

    private Path path(PrekeyId id) {
        return directory().resolve(id + suffix);
    }
}
