package io.pqtrust.api;

import io.grpc.Status.Code;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** Every reason for which a request is refused. The text of a code never changes. */
public enum ProblemCode {
    /** A field is missing, unknown or out of range. */
    INVALID_REQUEST(400, Code.INVALID_ARGUMENT),
    /** The text is not a serial number. */
    INVALID_SERIAL(400, Code.INVALID_ARGUMENT),
    /** A subject, an alternative name or a name pattern cannot be parsed, or is too long. */
    INVALID_NAME(400, Code.INVALID_ARGUMENT),
    /** The file is damaged, cut short or beyond a parser's limits. */
    MALFORMED_FILE(400, Code.INVALID_ARGUMENT),
    /** Encrypted data failed its authentication. */
    ALTERED_FILE(400, Code.INVALID_ARGUMENT),
    /** The file holds something else, such as a certificate in place of a request. */
    WRONG_KIND_OF_FILE(400, Code.INVALID_ARGUMENT),
    /** The file is encrypted, and no password was given. */
    PASSWORD_NEEDED(400, Code.INVALID_ARGUMENT),
    /** The password does not open the file. */
    WRONG_PASSWORD(400, Code.INVALID_ARGUMENT),
    /** The bytes are not a valid key of that algorithm. */
    MALFORMED_KEY(400, Code.INVALID_ARGUMENT),
    /** A ledger record or a signed message is malformed, or has a later format version. */
    MALFORMED_RECORD(400, Code.INVALID_ARGUMENT),
    /** A signature does not verify. */
    BAD_SIGNATURE(400, Code.INVALID_ARGUMENT),
    /** A proof does not show what was asked. */
    BAD_PROOF(400, Code.INVALID_ARGUMENT),
    /** The algorithm is not in the catalogue, or cannot be used for this. */
    UNSUPPORTED_ALGORITHM(400, Code.INVALID_ARGUMENT),
    /** No profile has that name. */
    UNKNOWN_PROFILE(400, Code.INVALID_ARGUMENT),
    /** The operation needs a token. */
    MISSING_TOKEN(401, Code.UNAUTHENTICATED),
    /** The token is unknown, expired or revoked. */
    INVALID_TOKEN(401, Code.UNAUTHENTICATED),
    /** The operation needs a TLS client certificate. */
    MISSING_CLIENT_CERTIFICATE(401, Code.UNAUTHENTICATED),
    /** The TLS client certificate is not accepted, for instance because it is revoked. */
    CLIENT_CERTIFICATE_REFUSED(403, Code.PERMISSION_DENIED),
    /** The caller's role or scope does not allow this. */
    FORBIDDEN(403, Code.PERMISSION_DENIED),
    /** The answer to a challenge, or a password, is wrong. */
    CHALLENGE_FAILED(403, Code.PERMISSION_DENIED),
    /** The enrolment code is malformed, spent, cancelled or expired. */
    INVALID_CODE(403, Code.PERMISSION_DENIED),
    /** The envelope, sealed file or vault record is not this user's to read or change. */
    NOT_A_PARTY(403, Code.PERMISSION_DENIED),
    /** The envelope is not from the sender that the recipient named. */
    WRONG_SENDER(403, Code.PERMISSION_DENIED),
    /** No operation has that path. */
    UNKNOWN_ROUTE(404, Code.UNIMPLEMENTED),
    /** No such certificate is known here. At kex-service it may still be on its way through the ledger. */
    UNKNOWN_CERTIFICATE(404, Code.NOT_FOUND),
    /** No issuer has that name. */
    UNKNOWN_ISSUER(404, Code.NOT_FOUND),
    /** The challenge has expired or been answered. Start again. */
    UNKNOWN_CHALLENGE(404, Code.NOT_FOUND),
    /** No such envelope is known here. */
    UNKNOWN_ENVELOPE(404, Code.NOT_FOUND),
    /** No enrolment code within the caller's scope has that id. */
    UNKNOWN_CODE(404, Code.NOT_FOUND),
    /** No user has that name. */
    UNKNOWN_USER(404, Code.NOT_FOUND),
    /** The key is not held here, or is not the key of that envelope. */
    UNKNOWN_KEY(404, Code.NOT_FOUND),
    /** No token has that name. */
    UNKNOWN_TOKEN(404, Code.NOT_FOUND),
    /** No attestation has that id. */
    UNKNOWN_ATTESTATION(404, Code.NOT_FOUND),
    /** No vault record has that id. */
    UNKNOWN_VAULT_RECORD(404, Code.NOT_FOUND),
    /** No proof has answered that challenge. */
    UNKNOWN_PROOF(404, Code.NOT_FOUND),
    /** The path does not take that HTTP method. */
    METHOD_NOT_ALLOWED(405, Code.UNIMPLEMENTED),
    /** The request's body did not arrive in time. */
    TOO_SLOW(408, Code.DEADLINE_EXCEEDED),
    /** The name or serial fits more than one user or certificate. */
    AMBIGUOUS(409, Code.FAILED_PRECONDITION),
    /** The name or id is taken, or the act has been done already. */
    ALREADY_EXISTS(409, Code.ALREADY_EXISTS),
    /** Something that this depends on is not on the ledger yet. */
    MISSING_DEPENDENCY(409, Code.FAILED_PRECONDITION),
    /** Another envelope used the prekey first. Send a new key. */
    PREKEY_SPENT(409, Code.ABORTED),
    /** A recipient has later certificates or other devices than the envelope is for. Look the user up again, and send a new key. */
    RECIPIENT_CHANGED(409, Code.ABORTED),
    /** A recipient has no prekey, so the key would have no forward secrecy. */
    NO_PREKEY(409, Code.FAILED_PRECONDITION),
    /** The vault record has been rotated since it was read. */
    WRONG_EPOCH(409, Code.ABORTED),
    /** The credential has made its one proof. */
    CREDENTIAL_SPENT(409, Code.FAILED_PRECONDITION),
    /** The credential has expired. */
    CREDENTIAL_EXPIRED(410, Code.FAILED_PRECONDITION),
    /** The envelope's prekey has been deleted, so it can no longer be opened. */
    PREKEY_DELETED(410, Code.FAILED_PRECONDITION),
    /** The envelope has expired. */
    ENVELOPE_EXPIRED(410, Code.FAILED_PRECONDITION),
    /** The request or a part of it is beyond a size limit. */
    TOO_LARGE(413, Code.RESOURCE_EXHAUSTED),
    /** The idempotency key was used before with another request. */
    IDEMPOTENCY_KEY_REUSED(422, Code.FAILED_PRECONDITION),
    /** A profile, an issuer's policy, the trust list or another rule forbids this. */
    POLICY_VIOLATION(422, Code.FAILED_PRECONDITION),
    /** The certificate does not lead to a trusted root, or an answer is not the one that was asked for. */
    UNTRUSTED(422, Code.FAILED_PRECONDITION),
    /** The certificate chain breaks a rule of path validation. */
    INVALID_CHAIN(422, Code.FAILED_PRECONDITION),
    /** The certificate is not of the kind that this needs. */
    WRONG_KEY_USAGE(422, Code.FAILED_PRECONDITION),
    /** A certificate in the chain is not valid yet. */
    CERTIFICATE_NOT_YET_VALID(422, Code.FAILED_PRECONDITION),
    /** A certificate in the chain has expired. */
    CERTIFICATE_EXPIRED(422, Code.FAILED_PRECONDITION),
    /** The certificate, or one that it depends on, is on hold. */
    CERTIFICATE_HELD(422, Code.FAILED_PRECONDITION),
    /** The certificate, or one that it depends on, is revoked. */
    CERTIFICATE_REVOKED(422, Code.FAILED_PRECONDITION),
    /** The credential's number is less than the threshold to prove. */
    BELOW_THRESHOLD(422, Code.FAILED_PRECONDITION),
    /** The caller is past its rate limit. Try again after {@code Retry-After}. */
    RATE_LIMITED(429, Code.RESOURCE_EXHAUSTED),
    /** The replica cannot take the call, and has stored nothing of it. Try again after {@code Retry-After}. */
    OVERLOADED(429, Code.RESOURCE_EXHAUSTED),
    /** Too many wrong passwords were tried, so this user is locked out for up to 15 minutes. */
    TOO_MANY_GUESSES(429, Code.RESOURCE_EXHAUSTED),
    /** The identity has too many streams open. */
    TOO_MANY_STREAMS(429, Code.RESOURCE_EXHAUSTED),
    /** The URL and headers are too large. */
    HEADERS_TOO_LARGE(431, Code.RESOURCE_EXHAUSTED),
    /** The service failed. Its log has the cause, under the incident in the detail. */
    INTERNAL(500, Code.INTERNAL),
    /** The service's view of a CA's revocations is too old for it to vouch for anyone. Try again. */
    STALE_STATUS(503, Code.UNAVAILABLE),
    /** The database or the ledger is out of reach, or the CA is recovering from a restore. Try again. */
    UNAVAILABLE(503, Code.UNAVAILABLE);

    private final int httpStatus;
    private final Code grpcCode;

    ProblemCode(int httpStatus, Code grpcCode) {
        this.httpStatus = httpStatus;
        this.grpcCode = grpcCode;
    }

    /** Empty for a code that only a later release knows. */
    public static Optional<ProblemCode> parse(String text) {
        return Arrays.stream(values()).filter(code -> code.text().equals(text)).findFirst();
    }

    /** The code as it is sent, such as {@code unknown-certificate}. */
    public String text() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public int httpStatus() {
        return httpStatus;
    }

    public Code grpcCode() {
        return grpcCode;
    }
}
