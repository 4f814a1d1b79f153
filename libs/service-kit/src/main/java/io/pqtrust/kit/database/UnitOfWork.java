package io.pqtrust.kit.database;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one call has seen of the database's revisions, and the writes that it has yet to commit. One thread uses it. */
public final class UnitOfWork {
    /** Whether the call may be answered from caches. */
    final boolean cached;

    @Nullable
    Map<String, String> revisions;

    long revisionsReadAt;

    /** Present while the call runs inside {@link GroupCommit#together}. */
    @Nullable
    PendingWrites pending;

    private UnitOfWork(boolean cached) {
        this.cached = cached;
    }

    public static UnitOfWork cached() {
        return new UnitOfWork(true);
    }

    /** For background work, whose every read goes to the database. */
    public static UnitOfWork uncached() {
        return new UnitOfWork(false);
    }

    /** Makes the call read the revisions again before it next uses a cache. */
    public void refresh() {
        revisions = null;
    }
}
