package io.pqtrust.client.wallet;

import static java.util.Objects.requireNonNull;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.client.PrivateFile;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.internal.FileModes;
import io.pqtrust.client.internal.wallet.EntryFiles;
import io.pqtrust.client.internal.wallet.FileLocks;
import io.pqtrust.client.internal.wallet.PrekeyBatchFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Keeps wallets in a directory that only its owner can read, which the processes of one machine may share. A wallet is
 * {@code NAME.json}, and its other entries are files in directories beside that. Those are overwritten with zeros when
 * they are deleted, which removes them from the medium on some file systems only.
 */
public final class DirectoryWalletStore implements WalletStore {
    private static final Pattern ID = Pattern.compile("[A-Za-z0-9-]+(/[A-Za-z0-9-]+)*");
    private static final Pattern FILE_NAME = Pattern.compile("[^./\\\\:][^/\\\\:]*");

    /** The entry is the file {@code NAME + folder / ID + suffix}. */
    private record Layout(String folder, String suffix) {
        static Layout of(Kind kind) {
            return switch (kind) {
                case WALLET -> new Layout(".json", "");
                case ONE_TIME_PREKEY -> new Layout(".prekeys", ".prekey");
                case FALLBACK_PREKEY -> new Layout(".prekeys", ".fallback");
                case PREKEY_REPLACEMENT -> new Layout(".prekeys", ".replaced");
                case RECEIVED_KEY -> new Layout(".received", ".key");
                case VAULT_KEY -> new Layout(".vault", ".key");
                case SPENT_CREDENTIAL -> new Layout(".credentials", ".spent");
            };
        }
    }

    private final Path directory;
    private final PrekeyBatchFiles batches = new PrekeyBatchFiles();

    /** The directory is created when it is first written to. */
    public DirectoryWalletStore(Path directory) {
        Arguments.required(directory, "directory");
        this.directory = directory.toAbsolutePath();
    }

    public Path directory() {
        return directory;
    }

    /** The file that holds a wallet's certificates and keys. */
    public Path pathOf(String wallet) {
        return folder(wallet, Kind.WALLET);
    }

    @Override
    public Optional<byte[]> read(String wallet, Kind kind, String id) throws IOException {
        Optional<byte[]> batched =
                kind == Kind.ONE_TIME_PREKEY ? batches.read(folder(wallet, kind), id) : Optional.empty();
        return batched.isPresent() ? batched : EntryFiles.read(file(wallet, kind, id));
    }

    @Override
    public SortedMap<String, byte[]> list(String wallet, Kind kind, String prefix) throws IOException {
        SortedMap<String, byte[]> entries = new TreeMap<>();
        if (kind == Kind.WALLET) {
            read(wallet, kind, "").ifPresent(content -> entries.put("", content));
        } else {
            collect(folder(wallet, kind), "", prefix, Layout.of(kind).suffix(), entries);
        }
        if (kind == Kind.ONE_TIME_PREKEY) {
            entries.putAll(batches.list(folder(wallet, kind)));
        }
        entries.keySet().removeIf(id -> !id.startsWith(prefix));
        return entries;
    }

    private static void collect(Path folder, String parts, String prefix, String suffix, Map<String, byte[]> entries)
            throws IOException {
        for (Path file : EntryFiles.in(folder)) {
            String name = parts + file.getFileName();
            if (name.endsWith(suffix)) {
                String id = name.substring(0, name.length() - suffix.length());
                if (id.startsWith(prefix) && ID.matcher(id).matches()) {
                    EntryFiles.read(file).ifPresent(content -> entries.put(id, content));
                }
            } else if (ID.matcher(name).matches()
                    && (name.startsWith(prefix) || prefix.startsWith(name + "/"))
                    && Files.isDirectory(file)) {
                collect(file, name + "/", prefix, suffix, entries);
            }
        }
    }

    @Override
    public boolean create(String wallet, Kind kind, String id, byte[] content) throws IOException {
        return read(wallet, kind, id).isEmpty() && EntryFiles.create(file(wallet, kind, id), content);
    }

    @Override
    public void put(String wallet, Kind kind, Map<String, byte[]> entries) throws IOException {
        if (kind == Kind.ONE_TIME_PREKEY
                && Collections.disjoint(list(wallet, kind, "").keySet(), entries.keySet())
                && batches.add(folder(wallet, kind), entries)) {
            return;
        }
        for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
            Path file = file(wallet, kind, entry.getKey());
            FileModes.createDirectories(requireNonNull(file.getParent()));
            // Replacing a link would leave the keys behind it as they were.
            PrivateFile.replace(Files.isSymbolicLink(file) ? file.toRealPath() : file, entry.getValue());
        }
        if (kind == Kind.ONE_TIME_PREKEY) {
            batches.delete(folder(wallet, kind), entries.keySet());
        }
    }

    /** A lock here never lapses, so nobody writes between the two steps. */
    @Override
    public boolean replace(String wallet, Kind kind, String id, byte[] expected, byte[] content) throws IOException {
        boolean unchanged = Arrays.equals(read(wallet, kind, id).orElse(null), expected);
        if (unchanged) {
            put(wallet, kind, Map.of(id, content));
        }
        return unchanged;
    }

    @Override
    public void delete(String wallet, Kind kind, Collection<String> ids) throws IOException {
        if (kind == Kind.ONE_TIME_PREKEY) {
            batches.delete(folder(wallet, kind), ids);
        }
        for (String id : ids) {
            if (kind == Kind.WALLET) {
                // Not overwritten, since it may be a link to a backup.
                Files.deleteIfExists(file(wallet, kind, id));
            } else {
                EntryFiles.erase(file(wallet, kind, id));
            }
        }
    }

    @Override
    public Optional<Lock> tryLock(String wallet, Kind kind) throws IOException {
        String name = fileName(wallet);
        return FileLocks.tryLock(directory.resolve(".locks"), kind == Kind.WALLET ? name : "." + kind + "." + name);
    }

    @Override
    public String locationOf(String wallet, Kind kind, String id) {
        Path folder = folder(wallet, kind);
        return batches.fileOf(folder, id)
                .filter(batch -> kind == Kind.ONE_TIME_PREKEY)
                .orElseGet(() -> ID.matcher(id).matches() ? file(wallet, kind, id) : folder)
                .toString();
    }

    private Path folder(String wallet, Kind kind) {
        return directory.resolve(fileName(wallet) + Layout.of(kind).folder());
    }

    private Path file(String wallet, Kind kind, String id) {
        if (kind == Kind.WALLET) {
            return pathOf(wallet);
        }
        return folder(wallet, kind).resolve(matching(ID, id) + Layout.of(kind).suffix());
    }

    private static String fileName(String wallet) {
        return matching(FILE_NAME, wallet);
    }

    private static String matching(Pattern safe, String name) {
        if (!safe.matcher(name).matches()) {
            throw new RefusedException(ProblemCode.INVALID_REQUEST, "\"" + name + "\" cannot name a wallet's entry");
        }
        return name;
    }

    @Override
    public String toString() {
        return directory.toString();
    }
}
