package io.pqtrust.examples.approvals;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.InvalidProtocolBufferException;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.contract.v1.RegisteredCertificate;
import io.pqtrust.api.v1.Verification;
import io.pqtrust.chaincode.fabric.ChaincodeService;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.util.List;
import org.hyperledger.fabric.shim.Chaincode;
import org.hyperledger.fabric.shim.Chaincode.Response;
import org.hyperledger.fabric.shim.ChaincodeStub;
import org.hyperledger.fabric.shim.ResponseUtils;

/**
 * Records who approved a document. PqCa says whether a certificate is good and whose it is, and the user's
 * post-quantum signature shows that its holder approved, whichever Fabric identity relays the call.
 *
 * <pre>
 * Approve DOCUMENT SERIAL SIGNATURE    the signature covers "approve CHANNEL DOCUMENT"
 * Approver DOCUMENT SERIAL             gives the subject
 * </pre>
 */
public final class Approvals implements Chaincode {
    public static void main(String[] arguments) throws IOException, InterruptedException {
        ChaincodeService.serve(new Approvals(), System.getenv());
    }

    @Override
    public Response init(ChaincodeStub stub) {
        return ResponseUtils.newSuccessResponse();
    }

    @Override
    public Response invoke(ChaincodeStub stub) {
        List<String> parameters = stub.getParameters();
        try {
            if (stub.getFunction().equals("Approve") && parameters.size() == 3) {
                return approve(
                        stub,
                        parameters.get(0),
                        Serial.parse(parameters.get(1)),
                        stub.getArgs().get(3));
            }
            if (stub.getFunction().equals("Approver") && parameters.size() == 2) {
                return ResponseUtils.newSuccessResponse(
                        stub.getState(key(parameters.get(0), Serial.parse(parameters.get(1)))));
            }
            return ResponseUtils.newErrorResponse(
                    "call Approve DOCUMENT SERIAL SIGNATURE, or Approver DOCUMENT SERIAL");
        } catch (ProblemException | IllegalArgumentException | InvalidProtocolBufferException e) {
            return ResponseUtils.newErrorResponse(e.getMessage());
        }
    }

    private static Response approve(ChaincodeStub stub, String document, Serial serial, byte[] signature)
            throws InvalidProtocolBufferException {
        // What PqCa reads joins this transaction's read set, so a revocation that commits first voids it.
        Verification verification = Verification.parseFrom(askPqCa(stub, "VerifyCertificate", serial));
        if (!verification.getValid()) {
            return ResponseUtils.newErrorResponse(verification.getReason());
        }
        RegisteredCertificate registered = RegisteredCertificate.parseFrom(askPqCa(stub, "QueryCertificate", serial));
        Certificate user =
                Certificate.decode(registered.getCertificate().getDer().toByteArray());
        byte[] statement = ("approve " + stub.getChannelId() + " " + document).getBytes(UTF_8);
        if (user.userId().isEmpty()
                || user.publicKey().algorithm().kind() != Algorithm.Kind.SIGNATURE
                || !user.publicKey().verifies(statement, signature)) {
            return ResponseUtils.newErrorResponse("the approval was not signed by the user " + user.subject());
        }
        stub.putStringState(key(document, serial), user.subject().toString());
        return ResponseUtils.newSuccessResponse();
    }

    private static byte[] askPqCa(ChaincodeStub stub, String function, Serial serial) {
        Response answer = stub.invokeChaincodeWithStringArgs("pqca", function, serial.toString());
        if (answer.getStatusCode() != Response.Status.SUCCESS.getCode()) {
            throw new IllegalArgumentException(answer.getMessage());
        }
        return answer.getPayload();
    }

    private static String key(String document, Serial serial) {
        return serial + "/" + document;
    }
}
