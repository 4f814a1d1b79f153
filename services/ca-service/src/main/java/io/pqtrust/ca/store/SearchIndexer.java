package io.pqtrust.ca.store;

import io.pqtrust.kit.Worker;
import java.time.Duration;
import org.springframework.stereotype.Component;

/** Indexes new certificates in batches. A search finds them before that too, by reading each. */
@Component
final class SearchIndexer extends Worker {
    /** Their rows are locked meanwhile, and a renewal or a revocation of one of them has to wait. */
    private static final int BATCH = 250;

    private final CertificateStore certificates;

    SearchIndexer(CertificateStore certificates) {
        super("search-indexer", Duration.ofSeconds(2));
        this.certificates = certificates;
    }

    @Override
    protected boolean step() {
        return certificates.index(BATCH) == BATCH;
    }
}
