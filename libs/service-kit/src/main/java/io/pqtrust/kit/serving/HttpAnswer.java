package io.pqtrust.kit.serving;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** A reply or a stream, ready to be sent. */
interface HttpAnswer {
    void writeTo(HttpServletResponse response) throws IOException;
}
