package io.pqtrust.client.internal;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.SignedTrustList;
import io.pqtrust.client.PrivateFile;
import io.pqtrust.client.SettingsException;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.trust.Consortium;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The trust lists that this client has verified beyond the pinned one, so that no service can take it back to an older
 * list. Each is a file in the home's {@code trust-lists}, named by the hash of the list that it follows. Processes
 * therefore need no lock, and consortia do not mix. Where the home cannot be written, the lists are kept in memory.
 */
public final class TrustListStore {
    private static final System.Logger LOG = System.getLogger(TrustListStore.class.getName());

    private final Path directory;
    private final Map<Path, Consortium> successors = new ConcurrentHashMap<>();
    private final Map<ByteString, String> hashes = new ConcurrentHashMap<>();

    /** The store in this home, which need not exist. */
    public TrustListStore(Path home) {
        directory = home.resolve("trust-lists");
    }

    /** The newest list that is known to descend from this one, which may be itself. */
    public Consortium newest(Consortium pinned) {
        Consortium newest = pinned;
        for (Optional<Consortium> next = successor(newest); next.isPresent(); next = successor(newest)) {
            newest = next.get();
        }
        return newest;
    }

    /** Verifies and keeps those of the lists that are newer than any known, and returns the newest. */
    public Consortium follow(Consortium pinned, List<SignedTrustList> lists) {
        Consortium newest = newest(pinned);
        for (SignedTrustList list : lists) {
            if (Consortium.restored(list).sequence() > newest.sequence()) {
                Consortium next = newest.succeededBy(list);
                keep(fileAfter(newest), next);
                newest = next;
            }
        }
        return newest;
    }

    private Optional<Consortium> successor(Consortium list) {
        Path file = fileAfter(list);
        if (!successors.containsKey(file) && Files.exists(file)) {
            successors.putIfAbsent(file, read(file, list));
        }
        return Optional.ofNullable(successors.get(file));
    }

    /** The file is verified again, and one that fails is not passed over, since that would forget it. */
    private static Consortium read(Path file, Consortium predecessor) {
        try {
            return predecessor.succeededBy(
                    Records.parse(SignedTrustList.parser(), ByteString.copyFrom(PkiFile.bytesOf(file)), "trust list"));
        } catch (IOException e) {
            throw new SettingsException(
                    "cannot read the remembered trust list " + file + ": " + FileFailures.reason(e), e);
        } catch (ProblemException | CryptoException e) {
            throw new SettingsException(
                    "the remembered trust list " + file + " cannot be used: " + e.getMessage()
                            + "; pin the consortium's newest list, or delete that file",
                    e);
        }
    }

    private void keep(Path file, Consortium list) {
        successors.putIfAbsent(file, list);
        try {
            FileModes.createDirectories(directory);
            PrivateFile.replace(file, list.signed().toByteArray());
        } catch (IOException e) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    () -> "Trust list " + list.sequence() + " will be forgotten when this process ends, since "
                            + directory + " cannot be written: " + FileFailures.reason(e));
        }
    }

    private Path fileAfter(Consortium list) {
        return directory.resolve("after-" + hashOf(list));
    }

    /** The SHA-256 of a list's payload, in hex. */
    public String hashOf(Consortium list) {
        return hashes.computeIfAbsent(list.signed().getPayload(), payload -> Sha256.hex(payload.toByteArray()));
    }
}
