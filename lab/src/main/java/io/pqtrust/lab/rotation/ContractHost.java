package io.pqtrust.lab.rotation;

import com.google.protobuf.ByteString;
import io.pqtrust.adapter.ledger.Ledger;
import java.util.List;
import java.util.Map;

/** Where {@link RotationContract} runs. */
interface ContractHost {
    Ledger.Endorsed endorse(String function, List<ByteString> arguments, Map<String, ByteString> transientFields);

    ByteString evaluate(String function, List<ByteString> arguments);

    default Ledger.Endorsed put(Scheme<?, ?, ?> record, ByteString ciphertext) {
        return endorse(RotationContract.PUT, naming(record), Map.of(RotationContract.CIPHERTEXT, ciphertext));
    }

    default Ledger.Endorsed update(Scheme<?, ?, ?> record, ByteString token) {
        return endorse(RotationContract.UPDATE, naming(record), Map.of(RotationContract.TOKEN, token));
    }

    default ByteString get(Scheme<?, ?, ?> record) {
        return evaluate(RotationContract.GET, naming(record));
    }

    static List<ByteString> naming(Scheme<?, ?, ?> record) {
        return List.of(
                ByteString.copyFromUtf8(record.id().hex()),
                ByteString.copyFromUtf8(record.updater().text()));
    }
}
