package io.pqtrust.client.internal.prekeys;

import com.google.protobuf.ByteString;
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
import io.pqtrust.crypto.Sha256;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SignedPrekeys;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The private halves of a user's prekeys, beside the wallet, each encrypted under a key derived from the wallet's KEM
 * key. A file is written once and then only erased, so processes need no lock, and no rewrite leaves a copy behind.
 *
 * <p>A batch of one-time prekeys is one file of equal slots, and a used key's slot is zeroed in place. So a batch takes
 * two syncs to store, and a key one to delete. A fallback prekey has a file of its own, as each prekey of release 0.1.0
 * has. The kinds are kept apart, so that no envelope can pass a fallback prekey off as one-time and have it deleted.
 */
public final class PrekeyStore {
    private static final int VERSION = 1;
    private static final String BATCH = ".batch";
    private static final String ONE_TIME = ".prekey";
    private static final String FALLBACK = ".fallback";
    private static final Pattern NAME = Pattern.compile("[0-9a-f]{64}\\.[a-z]+");

    /** Divides a disk's sector, so a crash leaves a slot whole or zeroed. */
    private static final int SLOT_BYTES = 256;

    private static final PrekeyId ZEROED = new PrekeyId(ByteString.copyFrom(new byte[Sha256.BYTES]));

    private record Slot(Path file, int offset) {}

    private final WalletKeyWrap wrap;
    private final Path directory;

    /** Only says where to look. The disk decides, since another process may have added or deleted keys. */
    private final Map<PrekeyId, Slot> slots = new ConcurrentHashMap<>();

    public PrekeyStore(UnlockedWallet user) {
        wrap = new WalletKeyWrap(user);
        directory = user.wallet().path().resolveSibling(user.wallet().name() + ".prekeys");
    }

    /** Returns once the private halves of the batch, given in its order, are on the disk. */
    void add(SignedPrekeys batch, List<PrivateKey> keys, CertificateChain holder) {
        if (!batch.oneTime().isEmpty()) {
            addOneTime(batch, keys, holder);
        }
        batch.fallback().ifPresent(id -> {
            Path file = path(id, FALLBACK);
            try {
                FileModes.createDirectories(directory);
                PrivateFile.replace(
                        file, Json.print(wrapped(id, keys.get(keys.size() - 1), batch.expiresAt(id), holder)));
            } catch (IOException e) {
                throw WalletErrors.unwritable(file, e);
            }
        });
    }

    private void addOneTime(SignedPrekeys batch, List<PrivateKey> keys, CertificateChain holder) {
        List<PrekeyId> ids = batch.oneTime();
        Path file = path(ids.get(0), BATCH);
        try {
            FileModes.createDirectories(directory);
            var content = ByteBuffer.allocate(ids.size() * SLOT_BYTES);
            for (int index = 0; index < ids.size(); index++) {
                var slot = new ByteArrayOutputStream(SLOT_BYTES);
                ids.get(index).bytes().writeTo(slot);
                wrapped(ids.get(index), keys.get(index), batch.expiresAt(ids.get(index)), holder)
                        .writeDelimitedTo(slot);
                content.slice(index * SLOT_BYTES, SLOT_BYTES).put(slot.toByteArray());
            }
            PrivateFile.replace(file, content.array());
            for (int index = 0; index < ids.size(); index++) {
                slots.put(ids.get(index), new Slot(file, index * SLOT_BYTES));
            }
        } catch (IOException e) {
            throw WalletErrors.unwritable(file, e);
        }
    }

    /** Takes back a batch that was never published. */
    void remove(SignedPrekeys batch) {
        batch.oneTime().forEach(slots::remove);
        batch.oneTime().stream().findFirst().ifPresent(first -> erase(path(first, BATCH)));
        batch.fallback().ifPresent(this::deleteFallback);
    }

    public Optional<PrivateKey> readOneTime(PrekeyId id, CertificateChain holder) {
        Slot slot = slotOf(id).orElse(null);
        if (slot == null) {
            Path file = path(id, ONE_TIME);
            return read(id, holder, file, () -> parseFile(file));
        }
        byte[] content = bytesOf(slot.file);
        return idAt(content, slot.offset)
                .filter(id::equals)
                .flatMap(held -> read(id, holder, slot.file, () -> parseSlot(slot.file, content, slot.offset)));
    }

    Optional<PrivateKey> readFallback(PrekeyId id, CertificateChain holder) {
        Path file = path(id, FALLBACK);
        return read(id, holder, file, () -> parseFile(file));
    }

    /** Returns once the key is gone from the disk. */
    public void deleteOneTime(PrekeyId id) {
        slotOf(id).ifPresentOrElse(slot -> zero(id, slot), () -> erase(path(id, ONE_TIME)));
    }

    void deleteFallback(PrekeyId id) {
        erase(path(id, FALLBACK));
    }

    boolean hasFallback(PrekeyId id) {
        return !Files.notExists(path(id, FALLBACK));
    }

    List<PrekeyId> fallbacks() {
        return files().stream()
                .filter(file -> is(file, FALLBACK))
                .map(PrekeyStore::idOf)
                .toList();
    }

    /**
     * Deletes what has expired. No envelope outlives its prekey, so this needs no service's word.
     *
     * @return the prekeys that are left, of both kinds
     */
    public Set<PrekeyId> deleteExpired(Instant now) {
        Set<PrekeyId> left = new HashSet<>();
        for (Path file : files()) {
            if (is(file, BATCH)) {
                byte[] content = bytesOf(file);
                Map<PrekeyId, Slot> found = index(file, content);
                boolean expired = found.values().stream()
                        .findAny()
                        .filter(slot -> hasExpired(now, () -> parseSlot(file, content, slot.offset)))
                        .isPresent();
                if (expired) {
                    erase(file);
                } else {
                    left.addAll(found.keySet());
                }
            } else if (is(file, ONE_TIME) || is(file, FALLBACK)) {
                if (hasExpired(now, () -> parseFile(file))) {
                    erase(file);
                } else {
                    left.add(idOf(file));
                }
            }
        }
        // A key that was added meanwhile is found again when it is needed.
        slots.keySet().retainAll(left);
        return left;
    }

    private Optional<Slot> slotOf(PrekeyId id) {
        return Optional.ofNullable(slots.get(id))
                .or(() -> files().stream()
                        .filter(file -> is(file, BATCH))
                        .flatMap(file ->
                                Stream.ofNullable(index(file, bytesOf(file)).get(id)))
                        .findFirst());
    }

    /** Notes where a batch's keys are, and returns that. */
    private Map<PrekeyId, Slot> index(Path file, byte[] content) {
        Map<PrekeyId, Slot> found = new HashMap<>();
        for (int offset = 0; offset < content.length; offset += SLOT_BYTES) {
            var slot = new Slot(file, offset);
            idAt(content, offset).ifPresent(id -> found.put(id, slot));
        }
        slots.putAll(found);
        return found;
    }

    private static byte[] bytesOf(Path batch) {
        try {
            return Files.readAllBytes(batch);
        } catch (NoSuchFileException usedUp) {
            return new byte[0];
        } catch (IOException e) {
            throw unreadable(batch, e);
        }
    }

    /** Overwriting removes the key from the medium on some file systems only. */
    private void zero(PrekeyId id, Slot slot) {
        try (FileChannel file = FileChannel.open(slot.file, StandardOpenOption.WRITE)) {
            file.write(ByteBuffer.allocate(SLOT_BYTES), slot.offset);
            file.force(false);
            byte[] content = Files.readAllBytes(slot.file);
            if (Arrays.equals(content, new byte[content.length])) {
                Files.delete(slot.file);
            }
        } catch (NoSuchFileException usedUp) {
            // The last of its keys was deleted before.
        } catch (IOException e) {
            throw WalletErrors.unwritable(slot.file, e);
        }
        slots.remove(id);
    }

    /** Unlinks the file before overwriting it, so that a crash leaves all of it or none. */
    private void erase(Path file) {
        try (FileChannel content = FileChannel.open(file, StandardOpenOption.WRITE)) {
            Files.delete(file);
            content.write(ByteBuffer.allocate(Math.toIntExact(content.size())), 0);
            content.force(true);
            AtomicOutput.sync(directory);
        } catch (NoSuchFileException gone) {
            // Deleted before.
        } catch (IOException e) {
            throw WalletErrors.unwritable(file, e);
        }
    }

    private PrekeyFile wrapped(PrekeyId id, PrivateKey key, Instant expiresAt, CertificateChain holder) {
        return PrekeyFile.newBuilder()
                .setVersion(VERSION)
                .setExpiresAt(expiresAt.getEpochSecond())
                .setWrappedKey(wrap.wrap(holder, purpose(id), key.encoded()))
                .build();
    }

    private Optional<PrivateKey> read(PrekeyId id, CertificateChain holder, Path file, Parser parser) {
        try {
            return Optional.of(PrivateKey.decode(wrap.unwrap(
                            holder, purpose(id), parser.parse().getWrappedKey())
                    .orElseThrow(() -> new ProblemException(ProblemCode.ALTERED_FILE, "its key does not unwrap"))));
        } catch (IOException | ProblemException e) {
            if (Files.notExists(file)) {
                return Optional.empty();
            }
            throw unreadable(file, e);
        }
    }

    private List<Path> files() {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(
                            file -> NAME.matcher(file.getFileName().toString()).matches())
                    .toList();
        } catch (NoSuchFileException noneMadeYet) {
            return List.of();
        } catch (IOException e) {
            throw WalletErrors.unwritable(directory, e);
        }
    }

    private Path path(PrekeyId id, String suffix) {
        return directory.resolve(id + suffix);
    }

    private static boolean is(Path file, String suffix) {
        return file.toString().endsWith(suffix);
    }

    private static PrekeyId idOf(Path file) {
        return new PrekeyId(ByteString.fromHex(file.getFileName().toString().substring(0, 2 * Sha256.BYTES)));
    }

    private static Optional<PrekeyId> idAt(byte[] batch, int offset) {
        return offset + SLOT_BYTES > batch.length
                ? Optional.empty()
                : Optional.of(new PrekeyId(ByteString.copyFrom(batch, offset, Sha256.BYTES)))
                        .filter(id -> !id.equals(ZEROED));
    }

    private static boolean hasExpired(Instant now, Parser parser) {
        try {
            return parser.parse().getExpiresAt() < now.getEpochSecond();
        } catch (IOException | ProblemException | WalletException deletedMeanwhileOrNotOurs) {
            return false;
        }
    }

    private static PrekeyFile parseFile(Path file) throws IOException {
        var content = PrekeyFile.newBuilder();
        Json.merge(Files.readAllBytes(file), content, Json.Unknown.SKIP);
        return known(file, content);
    }

    private static PrekeyFile parseSlot(Path file, byte[] batch, int offset) throws IOException {
        var content = PrekeyFile.newBuilder();
        content.mergeDelimitedFrom(new ByteArrayInputStream(batch, offset + Sha256.BYTES, SLOT_BYTES - Sha256.BYTES));
        return known(file, content);
    }

    private static PrekeyFile known(Path file, PrekeyFile.Builder content) {
        WalletErrors.requireKnown(file, content.getVersion(), VERSION);
        if (content.getVersion() != VERSION) {
            throw new ProblemException(ProblemCode.MALFORMED_FILE, "it has no version");
        }
        return content.build();
    }

    private static WalletException unreadable(Path file, Exception cause) {
        String reason = cause instanceof FileSystemException failure ? FileFailures.reason(failure) : "it is damaged";
        return new WalletException(Reason.UNREADABLE, "cannot read the prekey in " + file + ": " + reason, cause);
    }

    private static Transcript purpose(PrekeyId id) {
        return Transcript.of("prekey file").add(VERSION).add(id.bytes().toByteArray());
    }

    private interface Parser {
        PrekeyFile parse() throws IOException;
    }
}
