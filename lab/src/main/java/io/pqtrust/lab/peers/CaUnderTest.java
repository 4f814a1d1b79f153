package io.pqtrust.lab.peers;

import java.io.IOException;
import java.util.Map;

/** A running issuer of certificates. Only {@link ClientConnection#send} is timed. */
interface CaUnderTest {

    String name();

    /** What it signs with and where it stores, for the report. */
    String setup();

    /** Makes a new key, and the request for its certificate. */
    PreparedRequest prepare(String commonName);

    ClientConnection connect() throws IOException;

    /**
     * Returns what tells this certificate from every other.
     *
     * @throws ComparisonException unless the answer is a certificate for the order, signed by this contender
     */
    String check(PreparedRequest order, byte[] answer);

    /** The servers whose processor time counts as its own. */
    Map<String, ProcessHandle> processes();

    /** Returns when it has finished whatever it put off until after answering. */
    default void drain() {}
}
