package io.pqtrust.kex.directory;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.kit.Worker;
import io.pqtrust.kit.queue.RetryLaterException;
import java.time.Duration;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Gives search keys to the identities that release 0.1.0 stored without any. A new identity is stored with its keys. */
@Component
final class SearchIndexer extends Worker {
    private static final int BATCH = 250;

    private final CertificateStore certificates;
    private final TransactionTemplate transactions;

    SearchIndexer(CertificateStore certificates, TransactionTemplate transactions) {
        super("search-indexer", Duration.ofHours(1));
        this.certificates = certificates;
        this.transactions = transactions;
    }

    /** Refuses a search that would leave users out. */
    void requireComplete() {
        if (certificates.hasUnindexed()) {
            wakeNow();
            throw new RetryLaterException(
                    ProblemCode.UNAVAILABLE,
                    "the directory is being indexed after an upgrade; search again soon, or look a user up by the whole name",
                    Duration.ofSeconds(1));
        }
    }

    @Override
    protected boolean step() {
        return Boolean.TRUE.equals(transactions.execute(_ -> certificates.index(BATCH) == BATCH));
    }
}
