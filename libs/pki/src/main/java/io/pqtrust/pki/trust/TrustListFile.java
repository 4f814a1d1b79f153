package io.pqtrust.pki.trust;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.SignedTrustList;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.x509.Pem;
import io.pqtrust.pki.x509.PkiFile;
import java.util.ArrayList;
import java.util.List;

/** The file in which members pass a trust list around: a PEM block for each list, from the first to the newest. */
public final class TrustListFile {
    private static final String LABEL = "PQTRUST TRUST LIST";

    private TrustListFile() {}

    public static String write(SignedTrustList list) {
        return Pem.encode(LABEL, list.toByteArray());
    }

    /** Whether the file holds a trust list, and not, say, a root's certificate. */
    public static boolean isTrustList(byte[] content) {
        return !PkiFile.of(content).labelled(LABEL).isEmpty();
    }

    /** Verifies each list against the one before, and returns them all, oldest first. */
    public static List<Consortium> read(byte[] content) {
        List<Consortium> history = new ArrayList<>();
        for (byte[] block : PkiFile.of(content).labelled(LABEL)) {
            SignedTrustList list = Records.parse(SignedTrustList.parser(), ByteString.copyFrom(block), "trust list");
            history.add(
                    history.isEmpty()
                            ? Consortium.founded(list)
                            : history.get(history.size() - 1).succeededBy(list));
        }
        if (history.isEmpty()) {
            throw new ProblemException(
                    ProblemCode.WRONG_KIND_OF_FILE, "this is not a trust list: it has no " + LABEL + " block");
        }
        return List.copyOf(history);
    }
}
