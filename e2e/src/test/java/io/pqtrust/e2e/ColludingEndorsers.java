package io.pqtrust.e2e;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import io.pqtrust.api.contract.v1.Outcomes;
import io.pqtrust.api.contract.v1.Verdict;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.devstack.fabric.FabricNetwork;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import org.hyperledger.fabric.client.Gateway;
import org.hyperledger.fabric.client.identity.Identities;
import org.hyperledger.fabric.client.identity.Signers;
import org.hyperledger.fabric.protos.common.Payload;
import org.hyperledger.fabric.protos.gateway.PreparedTransaction;
import org.hyperledger.fabric.protos.ledger.rwset.TxReadWriteSet;
import org.hyperledger.fabric.protos.ledger.rwset.kvrwset.KVRWSet;
import org.hyperledger.fabric.protos.msp.SerializedIdentity;
import org.hyperledger.fabric.protos.peer.ChaincodeAction;
import org.hyperledger.fabric.protos.peer.ChaincodeActionPayload;
import org.hyperledger.fabric.protos.peer.ChaincodeEndorsedAction;
import org.hyperledger.fabric.protos.peer.ChaincodeEvent;
import org.hyperledger.fabric.protos.peer.ProposalResponsePayload;
import org.hyperledger.fabric.protos.peer.Transaction;

/** Both of the test network's endorsers, signing for a result that their chaincode did not give. */
record ColludingEndorsers(Members members) {
    /** Commits a valid transaction that calls these records accepted, and writes these values. */
    void plant(List<LedgerRecord> records, Map<String, Message> writes) throws Exception {
        members.awaitAgreement();
        Gateway gateway = members.gateway(FabricNetwork.ORG2);
        String contract = Contract.storing(records.getFirst());
        byte[] honest = gateway.getNetwork(FabricNetwork.CHANNEL)
                .getContract(contract)
                .newProposal(Contract.SUBMIT)
                .addArguments(Members.batch(records).getFirst().toByteArray())
                .build()
                .endorse()
                .getBytes();

        PreparedTransaction.Builder prepared = PreparedTransaction.parseFrom(honest).toBuilder();
        Payload.Builder payload = Payload.parseFrom(prepared.getEnvelope().getPayload()).toBuilder();
        Transaction.Builder transaction = Transaction.parseFrom(payload.getData()).toBuilder();
        ChaincodeActionPayload.Builder action =
                ChaincodeActionPayload.parseFrom(transaction.getActions(0).getPayload()).toBuilder();
        ByteString result = falsify(action.getAction().getProposalResponsePayload(), contract, writes);
        transaction
                .getActionsBuilder(0)
                .setPayload(action.setAction(endorse(action.getAction(), result))
                        .build()
                        .toByteString());
        prepared.getEnvelopeBuilder()
                .setPayload(payload.setData(transaction.build().toByteString())
                        .build()
                        .toByteString());

        gateway.newTransaction(prepared.build().toByteArray()).submit();
        members.awaitAgreement();
    }

    private static ByteString falsify(ByteString honest, String contract, Map<String, Message> writes)
            throws InvalidProtocolBufferException {
        ProposalResponsePayload response = ProposalResponsePayload.parseFrom(honest);
        ChaincodeAction.Builder action = ChaincodeAction.parseFrom(response.getExtension()).toBuilder();

        ChaincodeEvent event = ChaincodeEvent.parseFrom(action.getEvents());
        Outcomes.Builder outcomes = Outcomes.parseFrom(event.getPayload()).toBuilder();
        outcomes.getOutcomesBuilderList().forEach(outcome -> outcome.setVerdict(Verdict.VERDICT_ACCEPTED));
        action.setEvents(event.toBuilder()
                .setPayload(outcomes.build().toByteString())
                .build()
                .toByteString());

        var planted = KVRWSet.newBuilder();
        writes.forEach((key, value) -> planted.addWritesBuilder().setKey(key).setValue(value.toByteString()));
        var results = TxReadWriteSet.newBuilder();
        results.addNsRwsetBuilder()
                .setNamespace(contract)
                .setRwset(planted.build().toByteString());
        action.setResults(results.build().toByteString());

        return response.toBuilder()
                .setExtension(action.build().toByteString())
                .build()
                .toByteString();
    }

    private ChaincodeEndorsedAction endorse(ChaincodeEndorsedAction honest, ByteString result)
            throws IOException, GeneralSecurityException {
        ChaincodeEndorsedAction.Builder action = honest.toBuilder().setProposalResponsePayload(result);
        for (var endorsement : action.getEndorsementsBuilderList()) {
            String organisation =
                    SerializedIdentity.parseFrom(endorsement.getEndorser()).getMspid();
            Path peer = Path.of(
                            members.network().adapterEnvironment(organisation).get("PQTRUST_FABRIC_TLS_ROOT"))
                    .getParent();
            var key = Identities.readPrivateKey(Files.readString(peer.resolveSibling("msp/keystore/priv_sk")));
            byte[] digest = Sha256.of(result.concat(endorsement.getEndorser()).toByteArray());
            endorsement.setSignature(
                    ByteString.copyFrom(Signers.newPrivateKeySigner(key).sign(digest)));
        }
        return action.build();
    }
}
