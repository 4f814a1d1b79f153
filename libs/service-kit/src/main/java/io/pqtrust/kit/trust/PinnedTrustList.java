package io.pqtrust.kit.trust;

import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.kit.ServiceSettings;
import io.pqtrust.kit.StartupException;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.trust.Consortium;
import io.pqtrust.pki.trust.TrustListFile;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.springframework.stereotype.Component;

/** The operator's trust list file. A new consortium's list names the CA's root, so it can only appear after start-up. */
@Component
public final class PinnedTrustList {
    private final Path file;
    private volatile List<Consortium> history = List.of();

    PinnedTrustList(ServiceSettings settings) {
        if (settings.trustList().isBlank()) {
            throw new StartupException(
                    "No trust list is set.",
                    "Set PQTRUST_TRUST_LIST to the path of the consortium's trust list. The file may appear later.");
        }
        file = Path.of(settings.trustList());
        history = read();
    }

    /** The lists in the file, oldest first, or none while there is no file. */
    public List<Consortium> history() {
        if (history.isEmpty()) {
            history = read();
        }
        return history;
    }

    Path file() {
        return file;
    }

    private List<Consortium> read() {
        try {
            return TrustListFile.read(PkiFile.bytesOf(file));
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (IOException | ProblemException | CryptoException e) {
            throw new StartupException(
                    "The trust list " + file + " cannot be used: " + e.getMessage() + ".",
                    "Set PQTRUST_TRUST_LIST to the consortium's trust list.");
        }
    }
}
