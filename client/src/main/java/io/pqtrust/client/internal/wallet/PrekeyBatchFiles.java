package io.pqtrust.client.internal.wallet;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import io.pqtrust.crypto.Sha256;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * Keeps a batch of one-time prekeys as one file of equal slots, and zeroes a used key's slot in place. So a batch takes
 * two syncs to store, and a key one to delete. A file is written once and then only erased, so processes need no lock,
 * and no rewrite leaves a copy behind.
 */
public final class PrekeyBatchFiles {
    private static final String SUFFIX = ".batch";
    private static final Pattern ID = Pattern.compile("(?!0{64})[0-9a-f]{64}");

    /** Divides a disk's sector, so a crash leaves a slot whole or zeroed. */
    private static final int SLOT_BYTES = 256;

    private static final int ROOM = SLOT_BYTES - Sha256.BYTES;
    private static final int MAX_REMEMBERED = 1 << 16;

    private record Key(Path folder, String id) {}

    private record Slot(Path file, int offset) {}

    /** Only says where to look. The disk decides, since another process may have added or deleted keys. */
    private final Map<Key, Slot> slots = new ConcurrentHashMap<>();

    /** Stores new entries as one file, if they all fit in slots, and says whether it did. */
    public boolean add(Path folder, Map<String, byte[]> entries) throws IOException {
        byte[] batch = new byte[entries.size() * SLOT_BYTES];
        int offset = 0;
        for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
            if (!ID.matcher(entry.getKey()).matches()
                    || CodedOutputStream.computeByteArraySizeNoTag(entry.getValue()) > ROOM) {
                return false;
            }
            CodedOutputStream slot = CodedOutputStream.newInstance(batch, offset, SLOT_BYTES);
            slot.writeRawBytes(ByteString.fromHex(entry.getKey()));
            slot.writeByteArrayNoTag(entry.getValue());
            offset += SLOT_BYTES;
        }
        return !entries.isEmpty() && EntryFiles.create(folder.resolve(idAt(batch, 0) + SUFFIX), batch);
    }

    public Optional<byte[]> read(Path folder, String id) throws IOException {
        Slot slot = slots.get(new Key(folder, id));
        if (slot != null) {
            byte[] batch = bytesOf(slot.file);
            if (idAt(batch, slot.offset).equals(id)) {
                return Optional.of(contentAt(batch, slot.offset));
            }
            slots.remove(new Key(folder, id));
        }
        return Optional.ofNullable(list(folder).get(id));
    }

    public Map<String, byte[]> list(Path folder) throws IOException {
        Map<String, byte[]> entries = new HashMap<>();
        scan(folder, entries);
        return entries;
    }

    public void delete(Path folder, Collection<String> ids) throws IOException {
        Map<Path, List<Integer>> offsets = new HashMap<>();
        Map<String, Slot> scanned = null;
        for (String id : ids) {
            Slot slot = slots.get(new Key(folder, id));
            if (slot == null || !idAt(bytesOf(slot.file), slot.offset).equals(id)) {
                scanned = scanned == null ? scan(folder, new HashMap<>()) : scanned;
                slot = scanned.get(id);
            }
            if (slot != null) {
                offsets.computeIfAbsent(slot.file, file -> new ArrayList<>()).add(slot.offset);
            }
        }
        for (Map.Entry<Path, List<Integer>> batch : offsets.entrySet()) {
            zero(batch.getKey(), batch.getValue());
        }
        ids.forEach(id -> slots.remove(new Key(folder, id)));
    }

    /** Where the entry was last seen. */
    public Optional<Path> fileOf(Path folder, String id) {
        return Optional.ofNullable(slots.get(new Key(folder, id))).map(Slot::file);
    }

    /** Adds every batch's entries to the map, and returns where they are. */
    private Map<String, Slot> scan(Path folder, Map<String, byte[]> entries) throws IOException {
        Map<String, Slot> found = new HashMap<>();
        for (Path file : EntryFiles.in(folder)) {
            byte[] batch = file.toString().endsWith(SUFFIX) ? bytesOf(file) : new byte[0];
            for (int offset = 0; offset < batch.length; offset += SLOT_BYTES) {
                String id = idAt(batch, offset);
                if (ID.matcher(id).matches()) {
                    found.put(id, new Slot(file, offset));
                    entries.put(id, contentAt(batch, offset));
                }
            }
        }
        if (slots.size() > MAX_REMEMBERED) {
            slots.clear();
        }
        found.forEach((id, slot) -> slots.put(new Key(folder, id), slot));
        return found;
    }

    private static void zero(Path batch, List<Integer> offsets) throws IOException {
        try (FileChannel file = FileChannel.open(batch, StandardOpenOption.WRITE)) {
            for (int offset : offsets) {
                file.write(ByteBuffer.allocate(SLOT_BYTES), offset);
            }
            file.force(false);
            byte[] content = Files.readAllBytes(batch);
            if (Arrays.equals(content, new byte[content.length])) {
                Files.delete(batch);
            }
        } catch (NoSuchFileException usedUp) {
            // The last of its keys was deleted before.
        }
    }

    private static byte[] bytesOf(Path batch) throws IOException {
        return EntryFiles.read(batch).orElse(new byte[0]);
    }

    /** Empty past the last whole slot. */
    private static String idAt(byte[] batch, int offset) {
        return offset + SLOT_BYTES > batch.length ? "" : HexFormat.of().formatHex(batch, offset, offset + Sha256.BYTES);
    }

    /** Empty if its length is damaged, so that one slot cannot fail the others. */
    private static byte[] contentAt(byte[] batch, int offset) {
        try {
            return CodedInputStream.newInstance(batch, offset + Sha256.BYTES, ROOM)
                    .readByteArray();
        } catch (IOException damaged) {
            return new byte[0];
        }
    }
}
