package io.pqtrust.adapter.confidential;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.api.confidential.v1.VaultRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.chaincode.PqVault;
import io.pqtrust.kit.call.CallContext;
import java.util.HashMap;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Submits to PqVault, which must be told whether its channel can purge. */
@Component
final class VaultWrites {
    private final Ledgers ledgers;
    private final SynchronousSubmitter transactions;

    VaultWrites(Ledgers ledgers, SynchronousSubmitter transactions) {
        this.ledgers = ledgers;
        this.transactions = transactions;
    }

    void commit(String channel, String function, Signed request, Message input, CallContext call) {
        transactions.commit(
                channel,
                PqVault.NAME,
                function,
                request,
                ledger -> {
                    Map<String, ByteString> fields = new HashMap<>(Map.of(Contract.INPUT, input.toByteString()));
                    if (ledger.purges()) {
                        fields.put(Contract.CHANNEL_PURGES, ByteString.copyFromUtf8("true"));
                    }
                    return fields;
                },
                call);
    }

    VaultRecord readBack(String channel, String id, CallContext call) {
        return SynchronousSubmitter.readBack(() -> ledgers.ask(
                channel, PqVault.NAME, PqVault.DESCRIBE, ByteString.copyFromUtf8(id), VaultRecord.parser(), call));
    }
}
