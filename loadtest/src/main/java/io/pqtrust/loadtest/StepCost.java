package io.pqtrust.loadtest;

import java.util.List;

/**
 * What one call of a step cost, in one round.
 *
 * @param latencies in milliseconds
 * @param own microseconds in operations of the step's algorithm, each at its median
 * @param other the same for every other operation, such as those with an envelope's prekey and signature
 * @param percent of all the time in the step that went on operations with keys
 */
record StepCost(Step step, Sample latencies, double own, double other, double percent, double bytes) {

    /** Takes the totals of the round. */
    static StepCost of(Step step, Sample latencies, List<KeyUse> keyUses, double bytes) {
        double own = 0;
        double other = 0;
        double total = 0;
        // The halves of an Alt- key are timed under their own names, so they stand for the pair.
        boolean paired = isPair(step.algorithm().name());
        for (KeyUse use : keyUses) {
            if (isPair(use.algorithm())) {
                continue;
            }
            total += use.total();
            if (paired || use.algorithm().equals(step.algorithm().name())) {
                own += use.count() * use.median();
            } else {
                other += use.count() * use.median();
            }
        }
        int calls = latencies.size();
        return new StepCost(
                step, latencies, own / calls, other / calls, 100 * total / (1e3 * latencies.sum()), bytes / calls);
    }

    double latency() {
        return latencies.median();
    }

    private static boolean isPair(String algorithm) {
        return algorithm.startsWith("Alt-");
    }
}
