package io.pqtrust.kit.serving;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.kit.limit.LimitSettings;
import io.pqtrust.kit.limit.UploadLimiter;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.util.Arrays;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpHeaders;

/** Reads a request's body within the limits of {@link UploadLimiter}. */
final class RestBodies {
    /** A small body does not count against the quota, so its buffer grows only as the bytes arrive. */
    private static final int FIRST_BYTES = 2 << 10;

    private RestBodies() {}

    static byte[] read(HttpServletRequest request, UploadLimiter uploads, UploadLimiter.Upload upload) {
        long declared = request.getContentLengthLong();
        if (declared <= 0 && request.getHeader(HttpHeaders.TRANSFER_ENCODING) == null) {
            return new byte[0];
        }
        upload.reach(declared);
        long start = System.nanoTime();
        byte[] body = new byte[declared > UploadLimiter.SMALL_BYTES ? (int) declared : FIRST_BYTES];
        int size = 0;
        try {
            InputStream input = request.getInputStream();
            for (int next = input.read(); next >= 0; next = input.read()) {
                if (System.nanoTime() - start > uploads.time().toNanos()) {
                    throw uploads.tooSlow();
                }
                if (size == body.length) {
                    // At the largest size, this asks for the one byte that is too many.
                    int most = declared > 0 ? (int) declared : LimitSettings.MAX_BODY_BYTES;
                    int grown = Math.max(size + 1, Math.min(2 * size, most));
                    upload.reach(grown);
                    body = Arrays.copyOf(body, grown);
                }
                body[size++] = (byte) next;
                size += Math.max(0, input.read(body, size, body.length - size));
            }
        } catch (IOException e) {
            throw NestedExceptionUtils.getMostSpecificCause(e) instanceof SocketTimeoutException
                    ? uploads.tooSlow()
                    : new ProblemException(ProblemCode.INVALID_REQUEST, "the request's body was cut short", e);
        }
        return size == body.length ? body : Arrays.copyOf(body, size);
    }
}
