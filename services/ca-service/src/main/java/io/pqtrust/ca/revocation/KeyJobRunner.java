package io.pqtrust.ca.revocation;

import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.store.IssuerKeyStore;
import io.pqtrust.ca.store.RestoreState;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.pki.x509.Serial;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Does a background job for issuers' keys, with a thread for each family, so a key that takes seconds to sign delays no other kind. */
final class KeyJobRunner {
    private final String job;
    private final Issuers issuers;
    private final RestoreState restoreState;
    private final Consumer<IssuerKey> work;
    private final Map<Algorithm.Family, ExecutorService> jobs = new EnumMap<>(Algorithm.Family.class);
    private final Map<Serial, CompletableFuture<Void>> started = new HashMap<>();

    KeyJobRunner(String job, Issuers issuers, RestoreState restoreState, Consumer<IssuerKey> work) {
        this.issuers = issuers;
        this.restoreState = restoreState;
        this.job = job;
        this.work = work;
    }

    /** Starts the job for each of these keys that has none running, unless the CA is paused. Throws what an earlier one threw. */
    synchronized void start(List<IssuerKeyStore.Stored> due) {
        List<CompletableFuture<Void>> ended = new ArrayList<>();
        started.values().removeIf(run -> run.isDone() && ended.add(run));
        if (!due.isEmpty() && !restoreState.isPaused(CallContext.internal())) {
            for (IssuerKeyStore.Stored stored : due) {
                IssuerKey key = issuers.withSerial(stored.serial(), CallContext.internal());
                started.computeIfAbsent(
                        key.serial(), _ -> CompletableFuture.runAsync(() -> work.accept(key), executor(key)));
            }
        }
        ended.forEach(CompletableFuture::join);
    }

    /** Gives what has been started a moment to end. */
    synchronized void close() {
        CompletableFuture.allOf(started.values().toArray(CompletableFuture<?>[]::new))
                .handle((_, _) -> true)
                .completeOnTimeout(false, 5, TimeUnit.SECONDS)
                .join();
        jobs.values().forEach(ExecutorService::shutdownNow);
    }

    private ExecutorService executor(IssuerKey key) {
        return jobs.computeIfAbsent(
                key.signer().publicKey().algorithm().family(),
                family -> Executors.newSingleThreadExecutor(
                        Thread.ofPlatform().name(job + "-" + family).daemon().factory()));
    }
}
