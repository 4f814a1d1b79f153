package io.pqtrust.ca.recovery;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ca.v1.ListRecoveriesRequest;
import io.pqtrust.api.ca.v1.ListRecoveriesResponse;
import io.pqtrust.api.ca.v1.RecoveryServiceGrpc;
import io.pqtrust.ca.store.RestoreState;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.outbox.LedgerBarrier;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class RecoveryApi implements Api {
    private final RestoreState restoreState;
    private final LedgerBarrier barrier;
    private final RestoreFindings findings;

    RecoveryApi(RestoreState restoreState, LedgerBarrier barrier, RestoreFindings findings) {
        this.restoreState = restoreState;
        this.barrier = barrier;
        this.findings = findings;
    }

    @Override
    public ServiceDescriptor service() {
        return RecoveryServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(Rpc.of(RecoveryServiceGrpc.getListRecoveriesMethod(), this::list));
    }

    private ListRecoveriesResponse list(ListRecoveriesRequest request, CallContext call) {
        call.caller().scope().requireEverything("read the recoveries");
        RestoreState.State state = restoreState.state(call);
        return ListRecoveriesResponse.newBuilder()
                .setHeld(restoreState.isPausedIn(state))
                .addAllAwaitedChannels(state.isInDoubt() ? barrier.awaited(state.comparisonId()) : List.of())
                .addAllRecoveries(findings.reports())
                .build();
    }
}
