package io.pqtrust.examples.approvals;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.InvalidProtocolBufferException;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.contract.v1.CertificateHolder;
import io.pqtrust.api.contract.v1.RegisteredCertificate;
import io.pqtrust.api.record.v1.Envelope;
import io.pqtrust.api.record.v1.EnvelopeEntry;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.v1.Verification;
import io.pqtrust.chaincode.fabric.ChaincodeService;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.x509.Certificate;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.hyperledger.fabric.shim.Chaincode;
import org.hyperledger.fabric.shim.Chaincode.Response;
import org.hyperledger.fabric.shim.ChaincodeStub;
import org.hyperledger.fabric.shim.ResponseUtils;

/**
 * Records who approved a document, and who was sent its key. PqCa says whether a certificate is good and whose it is,
 * and the user's post-quantum signature shows who is calling, whichever Fabric identity relays the call. State is kept
 * by user, so it outlasts renewals and is the same on each of a user's devices.
 *
 * <pre>
 * Approve DOCUMENT SERIAL SIGNATURE             the signature covers "approve CHANNEL DOCUMENT"
 * Approver DOCUMENT SERIAL                      gives the subject, if that certificate's user has approved
 * Deliver DOCUMENT SERIAL SIGNATURE ENVELOPE    covers "deliver CHANNEL DOCUMENT ENVELOPE"; gives the recipients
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
        List<String> given = stub.getParameters();
        try {
            String result = switch (stub.getFunction() + "/" + given.size()) {
                case "Approve/3" ->
                    approve(stub, given.get(0), given.get(1), stub.getArgs().get(3));
                case "Approver/2" -> stub.getStringState(approvalKey(given.get(0), holder(stub, given.get(1))));
                case "Deliver/4" ->
                    deliver(stub, given.get(0), given.get(1), stub.getArgs().get(3), given.get(3));
                default -> throw new IllegalArgumentException("call Approve, Approver or Deliver, with its arguments");
            };
            return ResponseUtils.newSuccessResponse(result.getBytes(UTF_8));
        } catch (ProblemException | IllegalArgumentException | InvalidProtocolBufferException e) {
            return ResponseUtils.newErrorResponse(e.getMessage());
        }
    }

    private static String approve(ChaincodeStub stub, String document, String serial, byte[] signature)
            throws InvalidProtocolBufferException {
        CertificateHolder caller = caller(stub, serial, "approve " + stub.getChannelId() + " " + document, signature);
        String key = approvalKey(document, caller);
        if (!stub.getStringState(key).isEmpty()) {
            throw new IllegalArgumentException(caller.getSubject() + " has approved already");
        }
        stub.putStringState(key, caller.getSubject());
        return caller.getSubject();
    }

    private static String deliver(ChaincodeStub stub, String document, String serial, byte[] signature, String id)
            throws InvalidProtocolBufferException {
        CertificateHolder caller =
                caller(stub, serial, "deliver " + stub.getChannelId() + " " + document + " " + id, signature);
        Signed signed = Signed.parseFrom(ask(stub, "pquser", "QueryEnvelope", id));
        Envelope envelope = Envelope.parseFrom(signed.getPayload());
        String sender =
                holder(stub, CertificateRef.of(envelope.getSender()).toString()).getUser();
        if (!sender.equals(caller.getUser())) {
            throw new IllegalArgumentException("another user sent envelope " + id);
        }
        // An envelope has an entry for each of a recipient's devices.
        Set<String> recipients = new TreeSet<>();
        for (EnvelopeEntry entry : envelope.getEntriesList()) {
            recipients.add(holder(stub, CertificateRef.of(entry.getRecipient()).toString())
                    .getUser());
        }
        String users = String.join("\n", recipients);
        stub.putStringState("delivery/" + id + "/" + document, users);
        return users;
    }

    /** What PqCa reads joins this transaction's read set, so a revocation that commits first voids it. */
    private static CertificateHolder caller(ChaincodeStub stub, String serial, String statement, byte[] signature)
            throws InvalidProtocolBufferException {
        Verification verification = Verification.parseFrom(ask(stub, "pqca", "VerifyCertificate", serial));
        if (!verification.getValid()) {
            throw new IllegalArgumentException(verification.getReason());
        }
        CertificateHolder holder = holder(stub, serial);
        RegisteredCertificate registered =
                RegisteredCertificate.parseFrom(ask(stub, "pqca", "QueryCertificate", serial));
        PublicKey key = Certificate.decode(registered.getCertificate().getDer().toByteArray())
                .publicKey();
        if (key.algorithm().kind() != Algorithm.Kind.SIGNATURE || !key.verifies(statement.getBytes(UTF_8), signature)) {
            throw new IllegalArgumentException("the request was not signed by the user " + holder.getSubject());
        }
        return holder;
    }

    private static CertificateHolder holder(ChaincodeStub stub, String serial) throws InvalidProtocolBufferException {
        return CertificateHolder.parseFrom(ask(stub, "pqca", "QueryHolder", serial));
    }

    private static byte[] ask(ChaincodeStub stub, String contract, String function, String argument) {
        Response answer = stub.invokeChaincodeWithStringArgs(contract, function, argument);
        if (answer.getStatusCode() != Response.Status.SUCCESS.getCode()) {
            throw new IllegalArgumentException(answer.getMessage());
        }
        return answer.getPayload();
    }

    private static String approvalKey(String document, CertificateHolder approver) {
        return "approval/" + approver.getUser() + "/" + document;
    }
}
