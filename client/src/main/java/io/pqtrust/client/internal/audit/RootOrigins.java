package io.pqtrust.client.internal.audit;

import io.pqtrust.api.access.v1.AuditEntry;
import io.pqtrust.api.access.v1.ListAuditEntriesRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the entry of the CA's audit log that created or imported a root. */
public final class RootOrigins {
    private static final List<String> ACTIONS = List.of("CreateIssuer", "RollOverIssuer", "ImportIssuerChain");

    /** Only the CA writes the start of an entry's detail. What a caller gave comes later. */
    private static final Pattern ROOT = Pattern.compile("rootSha256=([0-9a-f]{64})\\b");

    private RootOrigins() {}

    /** By each root's SHA-256. */
    public static Map<String, AuditEntry> in(Function<ListAuditEntriesRequest, Iterable<AuditEntry>> log) {
        Map<String, AuditEntry> origins = new HashMap<>();
        for (String action : ACTIONS) {
            for (AuditEntry entry : log.apply(
                    ListAuditEntriesRequest.newBuilder().setAction(action).build())) {
                Matcher root = ROOT.matcher(entry.getDetail());
                if (entry.getOutcome().equals("done") && root.lookingAt()) {
                    origins.putIfAbsent(root.group(1), entry);
                }
            }
        }
        return origins;
    }
}
