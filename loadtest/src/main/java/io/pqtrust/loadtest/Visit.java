package io.pqtrust.loadtest;

/** One arrival: a few calls whose keys and requests are ready. */
interface Visit {

    /** Ends at the first step that fails, with a {@link StepFailedException}. */
    void run(Stopwatch stopwatch);
}
