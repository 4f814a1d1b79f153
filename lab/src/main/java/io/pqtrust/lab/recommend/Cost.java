package io.pqtrust.lab.recommend;

import io.pqtrust.lab.primitives.Primitives;
import io.pqtrust.lab.result.Row;
import io.pqtrust.lab.result.Subject;

/** What a pair's cryptography costs a team, reckoned from its measured primitives. */
record Cost(Subject pair, double exchangeMs, double bytesPerYear, double verifyingMsPerDay) {
    /** The recipient's two certificates, the envelope by the ledger and by the recipient, and the sender's certificate. */
    private static final int VERIFICATIONS = 5;

    /** To the certified key, and to a one-time prekey. */
    private static final int ENCAPSULATIONS = 2;

    static Cost of(Row signature, Row kem, Requirements needs) {
        double verifying = VERIFICATIONS * median(signature, Primitives.VERIFY);
        double exchange = median(signature, Primitives.SIGN)
                + verifying
                + median(kem, Primitives.KEYGEN)
                + ENCAPSULATIONS * (median(kem, Primitives.ENCAPSULATE) + median(kem, Primitives.DECAPSULATE));
        double signed = signature.value(Primitives.SIGNATURE);
        double kemKey = kem.value(Primitives.PUBLIC_KEY);
        double perUser = signature.value(Primitives.PUBLIC_KEY) + kemKey + 2 * signed;
        double perExchange = signed + kemKey + ENCAPSULATIONS * kem.value(Primitives.CIPHERTEXT);
        return new Cost(
                signature.subject().with(kem.subject()),
                exchange,
                needs.users * perUser + 365.0 * needs.exchangesPerDay * perExchange,
                needs.exchangesPerDay * verifying);
    }

    /** One stall of the machine can move a mean far enough to change a ranking. */
    private static double median(Row row, String operation) {
        return row.timing(operation).p50Ms();
    }
}
