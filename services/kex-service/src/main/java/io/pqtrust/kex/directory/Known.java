package io.pqtrust.kex.directory;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.api.record.v1.SignedTrustList;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.crypto.Transcript;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The hashes of what a client holds already, so that it is not sent again. */
public record Known(Set<String> hashes) {
    public static final Known NOTHING = new Known(Set.of());

    private static final int MAX_HASHES = 64;

    public static Known of(List<String> hashes) {
        if (hashes.size() > MAX_HASHES) {
            throw new ProblemException(ProblemCode.INVALID_REQUEST, "known may have at most " + MAX_HASHES + " hashes");
        }
        return new Known(Set.copyOf(hashes));
    }

    /** Names evidence by the few bytes that determine the rest. */
    public static String hashOf(Evidence evidence) {
        Transcript parts =
                Transcript.of("evidence").add(evidence.getConsortium()).add(evidence.getTrustListsCount());
        evidence.getCertificatesList()
                .forEach(record -> parts.add(record.getId().toByteArray()));
        evidence.getHeartbeatsList()
                .forEach(signed -> parts.add(signed.getPayload().toByteArray()));
        parts.add(evidence.getProofsCount())
                .add(evidence.getSupersession().getPayload().toByteArray())
                .add(evidence.getDeparture().getPayload().toByteArray());
        return HexFormat.of().formatHex(parts.hash());
    }

    public boolean has(String hash) {
        return hashes.contains(hash);
    }

    /** What the client lacks of the evidence with this hash: nothing, or all but the trust lists that it has followed. */
    public Optional<Evidence> lacking(Evidence evidence, String hash) {
        if (has(hash)) {
            return Optional.empty();
        }
        List<SignedTrustList> lists = evidence.getTrustListsList();
        int followed = hashes.isEmpty() ? 0 : lists.size();
        while (followed > 0
                && !has(Sha256.hex(lists.get(followed - 1).getPayload().toByteArray()))) {
            followed--;
        }
        return Optional.of(evidence.toBuilder()
                .clearTrustLists()
                .addAllTrustLists(lists.subList(followed, lists.size()))
                .build());
    }
}
