package io.pqtrust.chaincode.fabric;

import io.pqtrust.chaincode.Contract;
import java.io.IOException;
import java.time.Clock;
import java.util.Map;
import java.util.function.Function;
import org.hyperledger.fabric.shim.Chaincode;

/** Runs any chaincode as an external service, with the same settings as pqtrust's contracts and with mutual TLS. */
public final class ChaincodeService {
    private ChaincodeService() {}

    /** The same for a contract that is written against {@link io.pqtrust.chaincode.WorldState}. */
    public static void serve(Contract contract, Map<String, String> environment)
            throws IOException, InterruptedException {
        serve(bulk -> new ContractChaincode(contract, Clock.systemUTC(), bulk), environment);
    }

    /**
     * Runs until the process ends.
     *
     * @throws IllegalArgumentException naming the variable that is missing or wrong
     */
    public static void serve(Chaincode chaincode, Map<String, String> environment)
            throws IOException, InterruptedException {
        serve(bulk -> chaincode, environment);
    }

    private static void serve(Function<BulkState, Chaincode> chaincode, Map<String, String> environment)
            throws IOException, InterruptedException {
        ContractServer.start(
                        ServerSettings.id(environment),
                        ServerSettings.address(environment, "CHAINCODE_SERVER_ADDRESS"),
                        ServerSettings.tls(environment),
                        chaincode)
                .awaitTermination();
    }
}
