package io.pqtrust.lab.peers;

import java.io.Closeable;
import java.io.IOException;

/** One client's connection. */
interface ClientConnection extends Closeable {

    /** Returns the body of the answer, and fails if that is a refusal. */
    byte[] send(byte[] request) throws IOException;
}
