package io.pqtrust.kit.database;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** What one attempt at a call has collected for its {@link GroupCommit}. */
final class PendingWrites {

    final List<BooleanSupplier> guards = new ArrayList<>();
    final List<Write> writes = new ArrayList<>();
    final Map<Object, Object> uncommitted = new HashMap<>();
    final List<Runnable> afterwards = new ArrayList<>();
    final List<Runnable> ifAborted = new ArrayList<>();
    final List<CompletableFuture<Void>> predecessors = new ArrayList<>();

    /** Completes when the attempt has its place in a commit, or has ended without one. */
    final CompletableFuture<Void> queued = new CompletableFuture<>();
}
