package io.pqtrust.chaincode.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Timestamp;
import io.grpc.stub.StreamObserver;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.contract.v1.Batch;
import io.pqtrust.api.record.v1.CertificateRecord;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.pki.TestConsortium;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.hyperledger.fabric.protos.common.ChannelHeader;
import org.hyperledger.fabric.protos.common.Header;
import org.hyperledger.fabric.protos.common.HeaderType;
import org.hyperledger.fabric.protos.common.SignatureHeader;
import org.hyperledger.fabric.protos.msp.SerializedIdentity;
import org.hyperledger.fabric.protos.peer.ChaincodeAdditionalParams;
import org.hyperledger.fabric.protos.peer.ChaincodeHeaderExtension;
import org.hyperledger.fabric.protos.peer.ChaincodeID;
import org.hyperledger.fabric.protos.peer.ChaincodeInput;
import org.hyperledger.fabric.protos.peer.ChaincodeMessage;
import org.hyperledger.fabric.protos.peer.GetState;
import org.hyperledger.fabric.protos.peer.GetStateMultiple;
import org.hyperledger.fabric.protos.peer.GetStateMultipleResult;
import org.hyperledger.fabric.protos.peer.Proposal;
import org.hyperledger.fabric.protos.peer.PutState;
import org.hyperledger.fabric.protos.peer.Response;
import org.hyperledger.fabric.protos.peer.SignedProposal;
import org.hyperledger.fabric.protos.peer.WriteBatchState;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plays a peer whose ledger is empty, for the cases that are hard to bring about on a real one. */
@Timeout(120)
class ContractChaincodeTest {
    private static final Instant NOW = Instant.parse("2027-01-01T00:00:00Z");
    private static final String EMPTY_BATCH = "";

    private final BlockingQueue<ChaincodeMessage> sent = new LinkedBlockingQueue<>();
    private final List<ChaincodeMessage.Type> requests = new ArrayList<>();
    private final Set<String> read = new HashSet<>();
    private final Map<String, ByteString> written = new HashMap<>();
    private boolean databaseFails;
    private final PeerSession session = PeerSession.open(
            "pqca:1",
            bulk -> new ContractChaincode(new PqCa(), Clock.fixed(NOW, ZoneOffset.UTC), bulk),
            new StreamObserver<>() {
                @Override
                public void onNext(ChaincodeMessage message) {
                    sent.add(message);
                }

                @Override
                public void onError(Throwable cause) {}

                @Override
                public void onCompleted() {}
            });

    @AfterEach
    void disconnect() {
        session.onCompleted();
    }

    @ParameterizedTest
    @ValueSource(ints = {-300, 0, 300})
    void a_transaction_within_five_minutes_is_endorsed(int seconds) throws Exception {
        Response response = call("pqca", NOW.plusSeconds(seconds), Contract.SUBMIT, EMPTY_BATCH);

        assertThat(response.getStatus()).isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(ints = {-301, 301})
    void a_transaction_further_from_the_clock_is_refused(int seconds) throws Exception {
        Response response = call("pqca", NOW.plusSeconds(seconds), Contract.SUBMIT, EMPTY_BATCH);

        assertThat(response.getStatus()).isEqualTo(ProblemEncoding.STATUS);
        assertThat(response.getMessage()).contains("more than 5 minutes from the endorser's");
    }

    @Test
    void another_chaincode_may_query_but_not_submit() throws Exception {
        assertThat(refusal(call("theirs", NOW, PqCa.QUERY_TRUST_LIST, "1"))).isEqualTo(ProblemCode.MISSING_DEPENDENCY);
        assertThat(refusal(call("theirs", NOW, Contract.SUBMIT, EMPTY_BATCH))).isEqualTo(ProblemCode.FORBIDDEN);
    }

    @Test
    void a_call_without_a_function_is_refused() throws Exception {
        assertThat(refusal(call("pqca", NOW))).isEqualTo(ProblemCode.INVALID_REQUEST);
    }

    @Test
    void calls_in_quick_succession_under_one_transaction_id_are_all_answered() throws Exception {
        for (int i = 0; i < 2_000; i++) {
            assertThat(refusal(call("pquser", NOW, PqCa.QUERY_TRUST_LIST, "1")))
                    .isEqualTo(ProblemCode.MISSING_DEPENDENCY);
        }
    }

    /** Members may run different releases, and their endorsements must agree. */
    @Test
    void a_peer_that_takes_keys_in_bulk_reads_and_writes_the_same_as_one_that_does_not() throws Exception {
        var consortium = new TestConsortium();
        List<LedgerRecord> records = List.of(
                consortium.trustList().toRecord(),
                consortium.root().record(),
                consortium.issuer().record(),
                consortium.newRoot("CN=Outsider").record(),
                LedgerRecord.newBuilder()
                        .setCertificate(CertificateRecord.getDefaultInstance())
                        .build());
        Response singly = submit(records);
        Set<String> readSingly = Set.copyOf(read);
        Map<String, ByteString> writtenSingly = Map.copyOf(written);
        assertThat(requests).containsOnly(ChaincodeMessage.Type.GET_STATE, ChaincodeMessage.Type.PUT_STATE);
        requests.clear();
        read.clear();
        written.clear();

        offerBulk(2);

        assertThat(submit(records)).isEqualTo(singly);
        assertThat(read).isEqualTo(readSingly);
        assertThat(written).isEqualTo(writtenSingly).hasSize(6);
        assertThat(Collections.frequency(requests, ChaincodeMessage.Type.GET_STATE_MULTIPLE))
                .isEqualTo(2);
        assertThat(Collections.frequency(requests, ChaincodeMessage.Type.WRITE_BATCH_STATE))
                .isEqualTo(3);
    }

    @Test
    void keys_that_the_peer_could_not_read_do_not_count_as_free() throws Exception {
        offerBulk(1000);
        databaseFails = true;

        Response response = submit(List.of(new TestConsortium().root().record()));

        assertThat(response.getStatus()).isEqualTo(500);
        assertThat(response.getMessage()).contains("0 values for 2 keys");
    }

    private static ProblemCode refusal(Response response) {
        assertThat(response.getStatus()).isEqualTo(ProblemEncoding.STATUS);
        return ProblemEncoding.parse(response.getMessage()).orElseThrow().problemCode();
    }

    private Response call(String addressed, Instant time, String... input)
            throws InterruptedException, InvalidProtocolBufferException {
        return call(
                addressed,
                time,
                Arrays.stream(input).map(ByteString::copyFromUtf8).toList());
    }

    private Response call(String addressed, Instant time, List<ByteString> input)
            throws InterruptedException, InvalidProtocolBufferException {
        session.onNext(ChaincodeMessage.newBuilder()
                .setType(ChaincodeMessage.Type.TRANSACTION)
                .setChannelId("channel")
                .setTxid("transaction")
                .setProposal(proposal(addressed, time))
                .setPayload(
                        ChaincodeInput.newBuilder().addAllArgs(input).build().toByteString())
                .build());
        while (true) {
            ChaincodeMessage message = sent.take();
            if (message.getType() == ChaincodeMessage.Type.COMPLETED) {
                return Response.parseFrom(message.getPayload());
            }
            if (message.getType() != ChaincodeMessage.Type.REGISTER) {
                requests.add(message.getType());
                session.onNext(message.toBuilder()
                        .setType(ChaincodeMessage.Type.RESPONSE)
                        .setPayload(answer(message))
                        .build());
            }
        }
    }

    private ByteString answer(ChaincodeMessage request) throws InvalidProtocolBufferException {
        ByteString payload = request.getPayload();
        var values = GetStateMultipleResult.newBuilder();
        switch (request.getType()) {
            case GET_STATE -> read.add(GetState.parseFrom(payload).getKey());
            case GET_STATE_MULTIPLE ->
                GetStateMultiple.parseFrom(payload).getKeysList().forEach(key -> {
                    read.add(key);
                    values.addValues(ByteString.EMPTY);
                });
            case PUT_STATE ->
                written.put(
                        PutState.parseFrom(payload).getKey(),
                        PutState.parseFrom(payload).getValue());
            case WRITE_BATCH_STATE ->
                WriteBatchState.parseFrom(payload)
                        .getRecList()
                        .forEach(write -> written.put(write.getKey(), write.getValue()));
            default -> throw new AssertionError(request.getType());
        }
        return databaseFails ? ByteString.EMPTY : values.build().toByteString();
    }

    private void offerBulk(int most) {
        session.onNext(ChaincodeMessage.newBuilder()
                .setType(ChaincodeMessage.Type.READY)
                .setPayload(ChaincodeAdditionalParams.newBuilder()
                        .setUseGetMultipleKeys(true)
                        .setMaxSizeGetMultipleKeys(most)
                        .setUseWriteBatch(true)
                        .setMaxSizeWriteBatch(most)
                        .build()
                        .toByteString())
                .build());
    }

    private Response submit(List<LedgerRecord> records) throws InterruptedException, InvalidProtocolBufferException {
        return call(
                "pqca",
                NOW,
                List.of(
                        ByteString.copyFromUtf8(Contract.SUBMIT),
                        Batch.newBuilder().addAllRecords(records).build().toByteString()));
    }

    private static SignedProposal proposal(String addressed, Instant time) {
        ChannelHeader header = ChannelHeader.newBuilder()
                .setType(HeaderType.ENDORSER_TRANSACTION_VALUE)
                .setTimestamp(Timestamp.newBuilder().setSeconds(time.getEpochSecond()))
                .setExtension(ChaincodeHeaderExtension.newBuilder()
                        .setChaincodeId(ChaincodeID.newBuilder().setName(addressed))
                        .build()
                        .toByteString())
                .build();
        return SignedProposal.newBuilder()
                .setProposalBytes(Proposal.newBuilder()
                        .setHeader(Header.newBuilder()
                                .setChannelHeader(header.toByteString())
                                .setSignatureHeader(SignatureHeader.newBuilder()
                                        .setCreator(SerializedIdentity.newBuilder()
                                                .setMspid(TestConsortium.ORG1)
                                                .build()
                                                .toByteString())
                                        .build()
                                        .toByteString())
                                .build()
                                .toByteString())
                        .build()
                        .toByteString())
                .build();
    }
}
