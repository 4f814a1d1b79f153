package io.pqtrust.chaincode.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Timestamp;
import io.grpc.stub.StreamObserver;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.chaincode.Contract;
import io.pqtrust.chaincode.PqCa;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.hyperledger.fabric.protos.common.ChannelHeader;
import org.hyperledger.fabric.protos.common.Header;
import org.hyperledger.fabric.protos.common.HeaderType;
import org.hyperledger.fabric.protos.peer.ChaincodeHeaderExtension;
import org.hyperledger.fabric.protos.peer.ChaincodeID;
import org.hyperledger.fabric.protos.peer.ChaincodeInput;
import org.hyperledger.fabric.protos.peer.ChaincodeMessage;
import org.hyperledger.fabric.protos.peer.Proposal;
import org.hyperledger.fabric.protos.peer.Response;
import org.hyperledger.fabric.protos.peer.SignedProposal;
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
    private final PeerSession session = PeerSession.open(
            "pqca:1", new ContractChaincode(new PqCa(), Clock.fixed(NOW, ZoneOffset.UTC)), new StreamObserver<>() {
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

        assertThat(response.getStatus()).isEqualTo(Refusals.STATUS);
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

    private static ProblemCode refusal(Response response) {
        assertThat(response.getStatus()).isEqualTo(Refusals.STATUS);
        return Refusals.parse(response.getMessage()).orElseThrow().code();
    }

    private Response call(String addressed, Instant time, String... input)
            throws InterruptedException, InvalidProtocolBufferException {
        session.onNext(ChaincodeMessage.newBuilder()
                .setType(ChaincodeMessage.Type.TRANSACTION)
                .setChannelId("channel")
                .setTxid("transaction")
                .setProposal(proposal(addressed, time))
                .setPayload(ChaincodeInput.newBuilder()
                        .addAllArgs(Arrays.stream(input)
                                .map(ByteString::copyFromUtf8)
                                .toList())
                        .build()
                        .toByteString())
                .build());
        while (true) {
            ChaincodeMessage message = sent.take();
            if (message.getType() == ChaincodeMessage.Type.COMPLETED) {
                return Response.parseFrom(message.getPayload());
            }
            assertThat(message.getType()).isIn(ChaincodeMessage.Type.REGISTER, ChaincodeMessage.Type.GET_STATE);
            if (message.getType() == ChaincodeMessage.Type.GET_STATE) {
                session.onNext(message.toBuilder()
                        .setType(ChaincodeMessage.Type.RESPONSE)
                        .clearPayload()
                        .build());
            }
        }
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
                                .build()
                                .toByteString())
                        .build()
                        .toByteString())
                .build();
    }
}
