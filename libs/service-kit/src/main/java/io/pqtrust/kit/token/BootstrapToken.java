package io.pqtrust.kit.token;

import com.google.protobuf.ByteString;
import io.pqtrust.kit.ServiceSettings;
import io.pqtrust.kit.StartupException;
import io.pqtrust.kit.audit.AuditLog;
import io.pqtrust.kit.auth.BearerToken;
import io.pqtrust.kit.sealing.Sealer;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** The admin token in the service's settings. A value that has been revoked stays so, whatever the setting holds later. */
@Component
public final class BootstrapToken {
    static final String NAME = "bootstrap";

    private static final Logger LOG = LoggerFactory.getLogger(BootstrapToken.class);
    private static final int MIN_LENGTH = 32;

    /** Enough to tell a few values apart, and too little to confirm a guess. */
    private static final int TAG_BYTES = 3;

    private final OperatorTokens tokens;

    /** Takes the sealer so that a replica with the wrong master key stops before it replaces the token. */
    BootstrapToken(
            ServiceSettings settings,
            OperatorTokens tokens,
            Optional<RestoreMarker> marker,
            AuditLog log,
            TransactionTemplate transactions,
            @SuppressWarnings("unused") Sealer sealer) {

        this.tokens = tokens;
        BearerToken first = read(settings);
        transactions.executeWithoutResult(_ -> {
            tokens.lockForRevocation();
            if (marker.filter(RestoreMarker::noticeRestore).isPresent()) {
                int revoked = tokens.revokeAllButFirst()
                        + tokens.revoke(List.of(NAME)).size();
                log.addOwn("Recover", "revokedTokens=" + revoked);
                LOG.warn(
                        "The database was restored, so its {} tokens are revoked. Only a new value of PQTRUST_ADMIN_TOKEN works",
                        revoked);
            }
            tokens.setBootstrap(first);
        });
    }

    /** The start of the hash of each value that was revoked, to be kept where a restore does not reach. */
    public List<ByteString> revokedTags() {
        return tags(tokens.revokedBootstrapHashes());
    }

    /** Revokes the token again, in the caller's transaction, if its value is among those of {@link #revokedTags}. */
    public void revokeIfAmong(List<ByteString> revokedTags) {
        if (revokedTags.containsAll(tags(tokens.bootstrapHash()))) {
            tokens.revoke(List.of(NAME));
        }
    }

    private static List<ByteString> tags(List<ByteString> hashes) {
        return hashes.stream().map(hash -> hash.substring(0, TAG_BYTES)).toList();
    }

    private static BearerToken read(ServiceSettings settings) {
        String first = settings.adminToken().strip();
        if (first.length() < MIN_LENGTH || !first.matches("[A-Za-z0-9._~+/-]+=*")) {
            throw new StartupException(
                    first.isEmpty()
                            ? "No admin token is set."
                            : "The admin token is not " + MIN_LENGTH + " or more characters of hex or base64.",
                    "Set PQTRUST_ADMIN_TOKEN, for example to the output of `openssl rand -hex 32`.");
        }
        return new BearerToken(first);
    }
}
