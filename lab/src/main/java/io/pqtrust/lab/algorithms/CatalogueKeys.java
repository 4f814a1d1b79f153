package io.pqtrust.lab.algorithms;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.Encapsulation;
import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.Engines;
import io.pqtrust.crypto.Secret;
import io.pqtrust.lab.result.Maturity;
import io.pqtrust.lab.result.Subject;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A key of the catalogue, made by one of the engines that the services use. */
final class CatalogueKeys implements Keys {
    private static final Map<String, Integer> CLASSICAL_ABOVE_LEVEL_1 = Map.of("ECDSA-P384", 3, "ECDSA-P521", 5);

    private final Algorithm algorithm;
    private final Engine engine;
    private final Engine.Private key;
    private Engine.@Nullable Public loaded;

    private CatalogueKeys(Algorithm algorithm, Engine engine) {
        this.algorithm = algorithm;
        this.engine = engine;
        this.key = engine.generate(algorithm);
    }

    static List<Implementation> implementations() {
        return Catalogue.all().stream()
                .filter(algorithm -> algorithm.status() != Algorithm.Status.VERIFY_ONLY)
                .flatMap(algorithm -> Engines.available().stream()
                        .filter(engine -> engine.supports(algorithm))
                        .map(engine -> new Implementation(
                                subject(algorithm, engine.name()),
                                algorithm.kind(),
                                Optional.of(algorithm),
                                Optional.empty(),
                                () -> new CatalogueKeys(algorithm, engine))))
                .toList();
    }

    static Subject subject(Algorithm algorithm, String engine) {
        int level =
                algorithm.level() > 0 ? algorithm.level() : CLASSICAL_ABOVE_LEVEL_1.getOrDefault(algorithm.name(), 1);
        return new Subject(
                algorithm.name(),
                algorithm.family().name().toLowerCase(Locale.ROOT).replace('_', '-'),
                level,
                Maturity.valueOf(algorithm.status().name()),
                engine);
    }

    @Override
    public byte[] publicKey() {
        return key.publicKey();
    }

    @Override
    public int privateKeyBytes() {
        return key.encoded().reveal().length;
    }

    @Override
    public byte[] sign(byte[] message) {
        return key.sign(message);
    }

    @Override
    public boolean verifies(byte[] message, byte[] signature) {
        return publicHalf().verifies(message, signature);
    }

    @Override
    public Encapsulation encapsulate() {
        return publicHalf().encapsulate();
    }

    @Override
    public Secret decapsulate(byte[] ciphertext) {
        return key.decapsulate(ciphertext);
    }

    /** Loaded on first use, so that key generation is not charged for it. */
    private Engine.Public publicHalf() {
        if (loaded == null) {
            loaded = engine.loadPublic(algorithm, key.publicKey());
        }
        return loaded;
    }
}
