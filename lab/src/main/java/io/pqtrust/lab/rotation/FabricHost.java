package io.pqtrust.lab.rotation;

import com.google.protobuf.ByteString;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.lab.ledger.Testbed;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The contract as a guest on Fabric, where both organisations endorse. */
record FabricHost(Ledger ledger) implements ContractHost {
    static FabricHost start(Testbed testbed, boolean insecure, Consumer<String> progress) {
        var guest = new Testbed.Guest(
                RotationContract.NAME, RotationChaincode.command(insecure), RotationContract.COLLECTION);
        return new FabricHost(testbed.fabric(guest, progress));
    }

    @Override
    public Ledger.Endorsed endorse(
            String function, List<ByteString> arguments, Map<String, ByteString> transientFields) {
        return ledger.endorse(RotationContract.NAME, function, arguments, transientFields);
    }

    @Override
    public ByteString evaluate(String function, List<ByteString> arguments) {
        return ledger.evaluate(RotationContract.NAME, function, arguments);
    }
}
