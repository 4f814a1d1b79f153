package io.pqtrust.client.ca;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.GetAuditHeadReceiptRequest;
import io.pqtrust.api.ca.v1.GetHeartbeatReceiptRequest;
import io.pqtrust.api.ca.v1.GetReceiptRequest;
import io.pqtrust.api.ca.v1.GetReceiptResponse;
import io.pqtrust.api.ca.v1.GetRecordReceiptRequest;
import io.pqtrust.api.ca.v1.ReceiptServiceGrpc;
import io.pqtrust.api.ledger.v1.ListBlocksRequest;
import io.pqtrust.api.ledger.v1.ListBlocksResponse;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Receipt;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.SettingsException;
import io.pqtrust.client.internal.FileFailures;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.client.ledger.Ledger;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.receipt.ReceiptFile;
import io.pqtrust.pki.receipt.ReceiptVerifier;
import io.pqtrust.pki.receipt.VerifiedReceipt;
import io.pqtrust.pki.x509.Serial;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Gets and checks the CA's signed statements of where a record is on the ledger. */
public final class Receipts {
    private final Connection ca;
    private final Ledger ledger;
    private final Settings settings;

    /** Only the SDK calls this. */
    public Receipts(Connection ca, Ledger ledger, Settings settings) {
        this.ca = ca;
        this.ledger = ledger;
        this.settings = settings;
    }

    /** The receipt of an anchored certificate. It needs the operator's token. */
    public GetReceiptResponse get(Serial serial) {
        Arguments.required(serial, "serial");
        return get(GetReceiptRequest.newBuilder().setSerial(serial.toString()).build());
    }

    /** The receipt of a certificate's revocation, or a receipt for a chosen channel. */
    public GetReceiptResponse get(GetReceiptRequest request) {
        Arguments.required(request, "request");
        return ca.callAsOperator(ReceiptServiceGrpc.getGetReceiptMethod(), request);
    }

    /** The receipt of a record in hand, such as {@link Ledger#envelope} gives. An empty channel stands for any. */
    public GetReceiptResponse get(LedgerRecord record, String channel) {
        Arguments.required(record, "record");
        Arguments.required(channel, "channel");
        return ca.callAsOperator(
                ReceiptServiceGrpc.getGetRecordReceiptMethod(),
                GetRecordReceiptRequest.newBuilder()
                        .setRecord(record)
                        .setChannel(channel)
                        .build());
    }

    /** The receipt of the newest head of the CA's audit log that is anchored. An empty channel stands for any. */
    public GetReceiptResponse auditHead(String channel) {
        Arguments.required(channel, "channel");
        return ca.callAsOperator(
                ReceiptServiceGrpc.getGetAuditHeadReceiptMethod(),
                GetAuditHeadReceiptRequest.newBuilder().setChannel(channel).build());
    }

    /**
     * The receipt of the newest anchored heartbeat of an issuer's current key. An empty name means the default issuer.
     */
    public GetReceiptResponse heartbeat(String issuer, String channel) {
        Arguments.required(issuer, "issuer");
        Arguments.required(channel, "channel");
        return ca.callAsOperator(
                ReceiptServiceGrpc.getGetHeartbeatReceiptMethod(),
                GetHeartbeatReceiptRequest.newBuilder()
                        .setIssuer(issuer)
                        .setChannel(channel)
                        .build());
    }

    /**
     * Checks a receipt's file against the pinned trust, and asks no service.
     *
     * @throws RefusedException if it is not valid
     */
    public VerifiedReceipt verify(byte[] file) {
        Arguments.required(file, "file");
        ReceiptVerifier verifier = verifier();
        return RefusedException.checking(() -> verifier.verify(ReceiptFile.read(PkiFile.of(file))));
    }

    /**
     * Has this organisation's own peer show the block that the receipt names. It needs a token for ledger-adapter.
     *
     * @return the adapter's answer, which says whose view of which ledger it is
     * @throws RefusedException if the record is not there
     */
    public ListBlocksResponse confirm(VerifiedReceipt verified) {
        Arguments.required(verified, "verified");
        Receipt receipt = verified.content();
        ByteString id = verified.recordId();
        ListBlocksResponse page = ledger.blocks(ListBlocksRequest.newBuilder()
                .setChannel(receipt.getChannel())
                // No ledger reaches either number, and the adapter takes only the smaller.
                .setFrom(receipt.getBlock() < 0 ? Long.MAX_VALUE : receipt.getBlock())
                .setLimit(1)
                .build());
        String block = "block " + Long.toUnsignedString(receipt.getBlock()) + " of " + page.getChannel();
        if (page.getBlocksCount() == 0) {
            throw new RefusedException(
                    ProblemCode.MISSING_DEPENDENCY,
                    "this organisation's ledger does not have " + block + "; its height is " + page.getHeight());
        }
        if (!page.getBlocks(0).getIntact()) {
            throw new RefusedException(ProblemCode.INVALID_CHAIN, block + " does not match its hash");
        }
        if (Stream.concat(page.getBlocks(0).getRecordsList().stream(), page.getBlocks(0).getOthersList().stream())
                .noneMatch(record ->
                        record.getRecordId().equals(id) && record.getTxId().equals(receipt.getTxId()))) {
            throw new RefusedException(
                    ProblemCode.UNTRUSTED,
                    block + " has no valid transaction " + receipt.getTxId() + " that wrote the receipt's record");
        }
        return page;
    }

    private ReceiptVerifier verifier() {
        Path file = settings.trust()
                .file()
                .orElseThrow(
                        () -> new SettingsException(
                                "a receipt is verified against a trust list or root certificate; give its file in PQTRUST_TRUST"));
        try {
            return ReceiptVerifier.trusting(
                    PkiFile.of(PkiFile.bytesOf(file), settings.trust().password()));
        } catch (IOException e) {
            throw new SettingsException("cannot read the pinned trust in " + file + ": " + FileFailures.reason(e), e);
        } catch (ProblemException | CryptoException e) {
            throw new SettingsException(file + " is not a trust list or a root certificate: " + e.getMessage(), e);
        }
    }
}
