package io.pqtrust.pki.trust;

import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.SignedTrustList;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.x509.Pem;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The file in which members pass a trust list around: a PEM block for each list, from the first to the newest. */
public final class TrustListFile {
    private static final String LABEL = "PQTRUST TRUST LIST";

    private TrustListFile() {}

    public static String write(SignedTrustList list) {
        return Pem.encode(LABEL, list.toByteArray());
    }

    public static String write(List<Consortium> history) {
        return history.stream().map(list -> write(list.signed())).collect(Collectors.joining());
    }

    /** Whether the file holds a trust list, and not, say, a root's certificate. */
    public static boolean isTrustList(PkiFile file) {
        return !file.labelled(LABEL).isEmpty();
    }

    /** What a file tells a verifier to trust: its newest trust list, or else its certificates. */
    public static Trust trustIn(PkiFile file) {
        if (!isTrustList(file)) {
            return Trust.ofRoots(file.usableCertificates());
        }
        List<Consortium> history = read(file);
        return history.get(history.size() - 1).trust();
    }

    /** Verifies each list against the one before, and returns them all, oldest first. */
    public static List<Consortium> read(byte[] content) {
        return read(PkiFile.of(content));
    }

    public static List<Consortium> read(PkiFile file) {
        return verified(unverified(file));
    }

    static List<SignedTrustList> unverified(PkiFile file) {
        List<byte[]> blocks = file.labelled(LABEL);
        if (blocks.isEmpty()) {
            throw file.wrongKind("a trust list");
        }
        return blocks.stream()
                .map(block -> Records.parse(SignedTrustList.parser(), ByteString.copyFrom(block), "trust list"))
                .toList();
    }

    static List<Consortium> verified(List<SignedTrustList> lists) {
        List<Consortium> history = new ArrayList<>();
        for (SignedTrustList list : lists) {
            history.add(
                    history.isEmpty()
                            ? Consortium.founded(list)
                            : history.get(history.size() - 1).succeededBy(list));
        }
        return List.copyOf(history);
    }
}
