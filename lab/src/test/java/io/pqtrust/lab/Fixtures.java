package io.pqtrust.lab;

import io.pqtrust.cli.Pqtrust;
import io.pqtrust.lab.measure.Timing;
import io.pqtrust.lab.primitives.Primitives;
import io.pqtrust.lab.result.Machine;
import io.pqtrust.lab.result.Maturity;
import io.pqtrust.lab.result.ResultJson;
import io.pqtrust.lab.result.Results;
import io.pqtrust.lab.result.Row;
import io.pqtrust.lab.result.Subject;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Invented results, and the command in this JVM. */
public final class Fixtures {
    public static final String HOSTILE =
            "=HYPERLINK(\"x\"),</title><script>document.title='run'</script><img src=x> & {} é";

    /** What the command printed. */
    public record Ran(int status, String out, String err) {
        public Results results() {
            return ResultJson.parse(out, Results.class);
        }
    }

    private Fixtures() {}

    public static Ran lab(Path home, String... arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        int status = Pqtrust.runWithLab(
                new Lab(),
                Stream.concat(Stream.of("lab"), Stream.of(arguments)).toList(),
                Map.of("PQTRUST_HOME", home.toString()),
                new PrintWriter(out),
                new PrintWriter(err));
        return new Ran(status, out.toString(), err.toString());
    }

    public static Timing timing(double millis) {
        return new Timing(100, true, millis, millis / 10, millis, millis * 1.2, millis * 1.5, millis, 2048, null);
    }

    public static Results results(String title) {
        return new Results(
                Results.VERSION,
                title,
                "2026-01-02T03:04:05Z",
                12.5,
                false,
                new Machine(title, 4, "Linux amd64", "Java 25", 0.1, false, ""),
                List.of(
                        Primitives.SIGNATURES.plus(List.of(
                                signature("ML-DSA-44", 2, Maturity.STANDARD, 0.1, 0.05, 1312, 2420),
                                signature("ML-DSA-65", 3, Maturity.STANDARD, 0.2, 0.1, 1952, 3309),
                                signature("Falcon-1024", 5, Maturity.EXPERIMENTAL, 2, 0.06, 1793, 1280),
                                signature("MAYO-3", 3, Maturity.EXPERIMENTAL, 10, 1, 2986, 681),
                                signature("ECDSA-P384", 3, Maturity.CLASSICAL, 0.01, 0.01, 97, 104),
                                signature("Rainbow-III-Classic", 3, Maturity.BROKEN, 0.01, 0.001, 882_080, 164),
                                Row.notMeasured(new Subject(title, "x", 1, Maturity.LAB_ONLY, title), title))),
                        Primitives.KEMS.plus(List.of(
                                kem("ML-KEM-768", Maturity.STANDARD, 0.02, 1184, 1088),
                                kem("NTRU-HPS-2048-677", Maturity.EXPERIMENTAL, 0.5, 930, 930),
                                kem("SIKE-p610", Maturity.BROKEN, 50, 462, 486)))));
    }

    public static Path saved(Path dir, String title) throws IOException {
        return Files.writeString(dir.resolve("results.json"), ResultJson.write(results(title)));
    }

    private static Row signature(
            String name, int level, Maturity standing, double sign, double verify, int key, int signature) {
        return Row.measured(
                new Subject(name, "f", level, standing, "bouncycastle"),
                "",
                Map.of("keygen", timing(1), "sign", timing(sign), "verify", timing(verify)),
                Map.of("publicKeyBytes", key, "privateKeyBytes", 32, "signatureBytes", signature));
    }

    private static Row kem(String name, Maturity standing, double millis, int key, int ciphertext) {
        return Row.measured(
                new Subject(name, "f", 3, standing, "bouncycastle"),
                "",
                Map.of("keygen", timing(millis), "encapsulate", timing(millis), "decapsulate", timing(millis)),
                Map.of("publicKeyBytes", key, "privateKeyBytes", 64, "ciphertextBytes", ciphertext));
    }
}
