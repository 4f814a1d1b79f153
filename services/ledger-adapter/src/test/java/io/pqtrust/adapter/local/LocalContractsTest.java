package io.pqtrust.adapter.local;

import com.google.protobuf.ByteString;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.chaincode.ContractSuite;
import io.pqtrust.pki.TestConsortium;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterAll;

class LocalContractsTest extends ContractSuite {
    private final LocalDatabase database = new LocalDatabase();

    /** Each keeps its cache, as a replica does. */
    private final Map<String, Ledger> ledgers = new ConcurrentHashMap<>();

    @AfterAll
    void close() {
        database.close();
    }

    @Override
    protected ByteString submit(
            String organisation,
            String contract,
            String function,
            List<ByteString> arguments,
            Map<String, ByteString> transientFields) {
        Ledger.Endorsed endorsed = ledger(organisation).endorse(contract, function, arguments, transientFields);
        endorsed.submit();
        return endorsed.result();
    }

    @Override
    protected ByteString evaluate(String contract, String function, List<ByteString> arguments) {
        return ledger(TestConsortium.ORG2).evaluate(contract, function, arguments);
    }

    @Override
    protected String channelName() {
        return "main";
    }

    private Ledger ledger(String organisation) {
        return ledgers.computeIfAbsent(organisation, _ -> database.ledger("main", organisation));
    }
}
