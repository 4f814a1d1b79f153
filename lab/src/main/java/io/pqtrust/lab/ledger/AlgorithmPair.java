package io.pqtrust.lab.ledger;

import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.lab.algorithms.Implementation;
import io.pqtrust.lab.algorithms.Implementations;
import io.pqtrust.lab.papers.PaperTables;
import io.pqtrust.lab.result.Subject;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.record.Records;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A signature algorithm and a KEM. */
public record AlgorithmPair(Implementation signature, Implementation kem) {
    /** Xu's pairs that the contracts accept, with the standards in the place of their drafts. */
    public static List<AlgorithmPair> ofPaper() {
        return PaperTables.read("xu").stream()
                .map(line -> named(PaperTables.cell(line, "algorithm")))
                .toList();
    }

    /** Takes {@code SIGNATURE + KEM}. */
    public static AlgorithmPair named(String name) {
        String[] halves = name.split(" \\+ ", -1);
        return new AlgorithmPair(Implementations.preferred(halves[0]), Implementations.preferred(halves[1]));
    }

    /**
     * Each signature algorithm with each KEM of its level, or with every KEM if its level has none; and the same the
     * other way. Where one kind is missing, ML-DSA or ML-KEM fills in.
     */
    static List<AlgorithmPair> among(List<Implementation> chosen) {
        Set<AlgorithmPair> pairs = new LinkedHashSet<>();
        for (Implementation one : chosen) {
            boolean signs = one.kind() == Algorithm.Kind.SIGNATURE;
            List<Implementation> others =
                    chosen.stream().filter(other -> other.kind() != one.kind()).toList();
            if (others.isEmpty()) {
                others = (signs
                                ? Stream.of("ML-KEM-512", "ML-KEM-768", "ML-KEM-1024")
                                : Stream.of("ML-DSA-44", "ML-DSA-65", "ML-DSA-87"))
                        .map(Implementations::preferred)
                        .toList();
            }
            List<Implementation> level = others.stream()
                    .filter(other -> Subject.band(other.subject().level())
                            == Subject.band(one.subject().level()))
                    .toList();
            (level.isEmpty() ? others : level)
                    .forEach(other -> pairs.add(signs ? new AlgorithmPair(one, other) : new AlgorithmPair(other, one)));
        }
        return List.copyOf(pairs);
    }

    Subject subject() {
        return signature.subject().with(kem.subject());
    }

    /** Why the contracts would not take this pair. */
    Optional<String> obstacle() {
        if (signature.issued().isEmpty() || kem.issued().isEmpty()) {
            return Optional.of(
                    "the contracts accept only the catalogue's algorithms; `lab primitives` and `lab pki` measure the others");
        }
        return Problems.refusal(() -> Records.requireCertificateFits(
                        kem.issued().orElseThrow(), signature.issued().orElseThrow()))
                .map(ProblemException::detail);
    }
}
