package io.pqtrust.lab.algorithms;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Algorithm.Kind;
import io.pqtrust.lab.result.Subject;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * One algorithm on one engine.
 *
 * @param issued its row in the catalogue, if pqtrust itself makes such keys with this engine
 * @param absence why it cannot run here, and what to do about that
 */
public record Implementation(
        Subject subject, Kind kind, Optional<Algorithm> issued, Optional<String> absence, Supplier<Keys> generator) {
    public String name() {
        return subject.name();
    }

    public Keys generate() {
        return generator.get();
    }
}
