package io.pqtrust.adapter.submission;

import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.reading.LedgerIndex;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.chaincode.PqUser;
import io.pqtrust.kit.messaging.Topics;
import java.util.function.Function;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.transaction.support.TransactionTemplate;

/** A transaction calls one contract, so each has a submitter of its own. */
@Configuration(proxyBeanMethods = false)
class Submitters {
    private final Function<String, Submitter> submitter;

    Submitters(
            Ledger ledger, PendingRecords pending, LedgerIndex index, Topics topics, TransactionTemplate transactions) {
        submitter = contract -> new Submitter(contract, ledger, pending, index, topics, transactions);
    }

    @Bean
    Submitter caSubmitter() {
        return submitter.apply(PqCa.NAME);
    }

    @Bean
    Submitter userSubmitter() {
        return submitter.apply(PqUser.NAME);
    }
}
