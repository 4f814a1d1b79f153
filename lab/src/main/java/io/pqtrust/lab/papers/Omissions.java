package io.pqtrust.lab.papers;

import io.pqtrust.lab.result.Maturity;
import io.pqtrust.lab.result.Row;
import io.pqtrust.lab.result.Section;
import io.pqtrust.lab.result.Subject;
import java.util.List;

/** What a paper measured and the lab does not. */
public final class Omissions {
    private Omissions() {}

    public static Section section() {
        return Section.of("omitted", "In the papers, but not measured here", List.of())
                .plus(
                        List.of(
                                row(
                                        "Niederreiter-CFS",
                                        Maturity.BROKEN,
                                        "Chikouche. No library offers it, and the paper's own signature did not finish within an hour."),
                                row(
                                        "Niederreiter",
                                        Maturity.LAB_ONLY,
                                        "Chikouche. Classic-McEliece-348864 is the same construction with a slightly shorter code, and stands in for it."),
                                row(
                                        "Rainbow-I and its hybrids",
                                        Maturity.BROKEN,
                                        "Raavi and Xu. Bouncy Castle has only Rainbow III and V, and liboqs has removed all three."),
                                row(
                                        "BIKE1-FO",
                                        Maturity.LAB_ONLY,
                                        "Xu. BIKE's designers gave this variant up. Today's BIKE stands in for it."),
                                row(
                                        "Groth16",
                                        Maturity.CLASSICAL,
                                        "Lee's baseline for proofs. It rests on pairings, which a quantum computer breaks, and no part of pqtrust uses it."),
                                row(
                                        "Vesper",
                                        Maturity.EXPERIMENTAL,
                                        "Lee. Its verifier takes no statement, so a proof that it accepts shows nothing."),
                                row(
                                        "Battery drain",
                                        Maturity.LAB_ONLY,
                                        "Chikouche. It needs the phone. The processor's energy is given where RAPL is readable.")));
    }

    private static Row row(String name, Maturity standing, String reason) {
        return Row.notMeasured(new Subject(name, "", 0, standing, ""), reason);
    }
}
