package io.pqtrust.kit.serving;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.kit.limit.Uploads;
import jakarta.servlet.http.HttpServletRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpHeaders;

/** Reads a request's body within the limits of {@link Uploads}. */
final class RestBodies {
    private static final int PIECE_BYTES = 8 << 10;

    private RestBodies() {}

    static byte[] read(HttpServletRequest request, Uploads uploads, Uploads.Upload upload) {
        long declared = request.getContentLengthLong();
        if (declared <= 0 && request.getHeader(HttpHeaders.TRANSFER_ENCODING) == null) {
            return new byte[0];
        }
        upload.reach(declared);
        upload.begin();
        long start = System.nanoTime();
        var body = new ByteArrayOutputStream(Math.clamp(declared, 0, Integer.MAX_VALUE));
        byte[] piece = new byte[declared > 0 ? (int) Math.min(declared, PIECE_BYTES) : PIECE_BYTES];
        try {
            InputStream input = request.getInputStream();
            for (int length = input.read(piece); length >= 0; length = input.read(piece)) {
                if (System.nanoTime() - start > uploads.time().toNanos()) {
                    throw uploads.tooSlow();
                }
                upload.reach((long) body.size() + length);
                body.write(piece, 0, length);
            }
        } catch (IOException e) {
            throw NestedExceptionUtils.getMostSpecificCause(e) instanceof SocketTimeoutException
                    ? uploads.tooSlow()
                    : new ProblemException(ProblemCode.INVALID_REQUEST, "the request's body was cut short", e);
        }
        upload.arrived();
        return body.toByteArray();
    }
}
