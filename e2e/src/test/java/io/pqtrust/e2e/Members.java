package io.pqtrust.e2e;

import static io.pqtrust.e2e.Timeouts.await;

import com.google.protobuf.ByteString;
import io.pqtrust.adapter.fabric.FabricConnection;
import io.pqtrust.adapter.fabric.FabricSettings;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.api.contract.v1.Batch;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.contract.v1.Outcomes;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.devstack.fabric.FabricNetwork;
import io.pqtrust.pki.record.Records;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hyperledger.fabric.client.CommitException;
import org.hyperledger.fabric.client.Gateway;
import org.hyperledger.fabric.client.GatewayException;

/** The members of a stack on Fabric, each with its own Fabric identity and no adapter in between. */
final class Members implements AutoCloseable {
    private final FabricNetwork network;
    private final Map<String, FabricConnection> connections = new HashMap<>();

    Members(Stack stack) {
        network = stack.running().fabric().orElseThrow();
        for (String organisation : List.of(FabricNetwork.ORG1, FabricNetwork.ORG2)) {
            connections.put(
                    organisation,
                    new FabricConnection(FabricSettings.read(network.adapterEnvironment(organisation)::get)));
        }
    }

    static List<ByteString> batch(List<LedgerRecord> records) {
        return List.of(Batch.newBuilder().addAllRecords(records).build().toByteString());
    }

    FabricNetwork network() {
        return network;
    }

    Ledger ledger(String organisation) {
        return connections.get(organisation).ledger(FabricNetwork.CHANNEL);
    }

    Gateway gateway(String organisation) {
        return connections.get(organisation).gateway();
    }

    /** Commits the records in one transaction, whatever the contract makes of them. */
    List<Outcome> submit(String organisation, LedgerRecord... records) {
        awaitAgreement();
        Ledger.Endorsed endorsed =
                ledger(organisation).endorse(Contract.storing(records[0]), Contract.SUBMIT, batch(List.of(records)));
        endorsed.submit();
        awaitAgreement();
        return Records.stored(Outcomes.parser(), endorsed.result().toByteArray())
                .getOutcomesList();
    }

    /** Through Fabric's client alone, without the adapter's check of the pins. */
    void submitBare(List<LedgerRecord> records) {
        try {
            gateway(FabricNetwork.ORG1)
                    .getNetwork(FabricNetwork.CHANNEL)
                    .getContract(PqCa.NAME)
                    .submitTransaction(
                            Contract.SUBMIT, batch(records).getFirst().toByteArray());
        } catch (GatewayException | CommitException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Waits until each peer has every block that the other has now. */
    void awaitAgreement() {
        List<Ledger> ledgers = connections.keySet().stream().map(this::ledger).toList();
        long height = ledgers.stream().mapToLong(Ledger::height).max().orElseThrow();
        await("the peers to agree").until(() -> ledgers.stream().allMatch(ledger -> ledger.height() >= height));
    }

    @Override
    public void close() {
        connections.values().forEach(FabricConnection::close);
    }
}
