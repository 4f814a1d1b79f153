package io.pqtrust.kit.token;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Notices at start-up that the database was loaded from a dump, or that the operator calls it restored. A service imports
 * this if it cannot tell from the ledger what its database has forgotten.
 */
public final class RestoreMarker {
    private final JdbcClient jdbc;
    private final String restoreId;

    /** @param restoreId any text not used before tells the service that its database was restored from a backup */
    RestoreMarker(JdbcClient jdbc, @Value("${pqtrust.restore-id:}") String restoreId) {
        this.jdbc = jdbc;
        this.restoreId = restoreId.strip();
    }

    /** Whether there was a restore since the last call. Replicas must take turns, each in a transaction. */
    boolean noticeRestore() {
        boolean declared = !restoreId.isEmpty();
        boolean restored =
                jdbc.sql("""
                        SELECT table_oid <> tableoid OR written_by <> xmin OR ? <> ALL (restore_ids || ''::text)
                        FROM kit.restore_marker""").param(restoreId).query(Boolean.class).optional().orElse(declared);
        jdbc.sql("""
                        INSERT INTO kit.restore_marker (table_oid, written_by, restore_ids)
                        VALUES ('kit.restore_marker'::regclass, pg_current_xact_id()::xid, ARRAY[:id::text])
                        ON CONFLICT (only_row) DO UPDATE SET table_oid = excluded.table_oid, written_by = excluded.written_by,
                            restore_ids = array_append(array_remove(restore_marker.restore_ids, :id::text), :id::text)""").param("id", restoreId).update();
        return restored;
    }
}
