package io.pqtrust.lab.algorithms;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.lab.result.Maturity;
import io.pqtrust.lab.result.Subject;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Raavi's hybrids: a classical and a post-quantum key side by side, each signing the whole message. */
record HybridKeys(Keys classical, Keys postQuantum) implements Keys {
    static List<Implementation> implementations(List<Implementation> single) {
        Map<String, Implementation> named =
                single.stream().collect(toMap(Implementation::name, implementation -> implementation));
        List<Implementation> hybrids = new ArrayList<>();
        BiConsumer<String, List<String>> pair = (classical, others) -> others.forEach(
                other -> hybrids.add(of(requireNonNull(named.get(classical)), requireNonNull(named.get(other)))));
        pair.accept("RSA-3072", List.of("Dilithium2", "Falcon-512"));
        pair.accept("ECDSA-P256", List.of("Dilithium2", "Falcon-512"));
        pair.accept(
                "ECDSA-P384",
                List.of("Dilithium3", "Rainbow-III-Classic", "Rainbow-III-Circumzenithal", "Rainbow-III-Compressed"));
        pair.accept(
                "ECDSA-P521",
                List.of(
                        "Dilithium5",
                        "Falcon-1024",
                        "Rainbow-V-Classic",
                        "Rainbow-V-Circumzenithal",
                        "Rainbow-V-Compressed"));
        return hybrids;
    }

    private static Implementation of(Implementation classical, Implementation postQuantum) {
        Subject half = postQuantum.subject();
        var subject = new Subject(
                classical.name().replace("ECDSA", "").replace("-", "") + "+" + half.name(),
                "raavi-hybrid",
                half.level(),
                half.standing().and(Maturity.LAB_ONLY),
                half.engine());
        return new Implementation(
                subject,
                Algorithm.Kind.SIGNATURE,
                Optional.empty(),
                postQuantum.absence(),
                () -> new HybridKeys(classical.generate(), postQuantum.generate()));
    }

    @Override
    public byte[] publicKey() {
        return join(classical.publicKey(), postQuantum.publicKey());
    }

    @Override
    public int privateKeyBytes() {
        return Integer.BYTES + classical.privateKeyBytes() + postQuantum.privateKeyBytes();
    }

    @Override
    public byte[] sign(byte[] message) {
        return join(classical.sign(message), postQuantum.sign(message));
    }

    @Override
    public boolean verifies(byte[] message, byte[] signature) {
        int split = Integer.BYTES + ByteBuffer.wrap(signature).getInt();
        return classical.verifies(message, Arrays.copyOfRange(signature, Integer.BYTES, split))
                && postQuantum.verifies(message, Arrays.copyOfRange(signature, split, signature.length));
    }

    private static byte[] join(byte[] first, byte[] second) {
        return ByteBuffer.allocate(Integer.BYTES + first.length + second.length)
                .putInt(first.length)
                .put(first)
                .put(second)
                .array();
    }
}
