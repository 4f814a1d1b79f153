package io.pqtrust.client.ledger;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.ledger.v1.AuditHeadServiceGrpc;
import io.pqtrust.api.ledger.v1.BlockServiceGrpc;
import io.pqtrust.api.ledger.v1.CheckLedgerRequest;
import io.pqtrust.api.ledger.v1.CopyChannelRequest;
import io.pqtrust.api.ledger.v1.GetAuditHeadsRequest;
import io.pqtrust.api.ledger.v1.GetLedgerCertificateRequest;
import io.pqtrust.api.ledger.v1.GetLedgerEnvelopeRequest;
import io.pqtrust.api.ledger.v1.GetLedgerRequest;
import io.pqtrust.api.ledger.v1.LedgerCertificate;
import io.pqtrust.api.ledger.v1.LedgerCheck;
import io.pqtrust.api.ledger.v1.LedgerServiceGrpc;
import io.pqtrust.api.ledger.v1.LedgerSummary;
import io.pqtrust.api.ledger.v1.ListBlocksRequest;
import io.pqtrust.api.ledger.v1.ListBlocksResponse;
import io.pqtrust.api.ledger.v1.VerifyLedgerCertificateRequest;
import io.pqtrust.api.record.v1.AuditHeads;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.v1.Verification;
import io.pqtrust.client.audit.AuditLog;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.record.CertificateQuery;
import io.pqtrust.pki.x509.Serial;

/** An operator's questions to the contracts, through ledger-adapter. All need the operator's token. */
public final class Ledger {
    private final Connection adapter;

    /** Only the SDK calls this. */
    public Ledger(Connection adapter) {
        this.adapter = adapter;
    }

    /** Which ledger this is, and how far it has been read. */
    public LedgerSummary status() {
        return adapter.callAsOperator(LedgerServiceGrpc.getGetLedgerMethod(), GetLedgerRequest.getDefaultInstance());
    }

    /** Has the adapter try each peer, channel and chaincode. Nothing is written. */
    public LedgerCheck check() {
        return adapter.callAsOperator(
                LedgerServiceGrpc.getCheckLedgerMethod(), CheckLedgerRequest.getDefaultInstance());
    }

    /** Starts to copy what this organisation's CA has anchored on one channel to another. {@link #status} shows when that has ended. */
    public LedgerSummary copy(String from, String to) {
        Arguments.required(from, "from");
        Arguments.required(to, "to");
        return adapter.callAsOperator(
                LedgerServiceGrpc.getCopyChannelMethod(),
                CopyChannelRequest.newBuilder().setFrom(from).setTo(to).build());
    }

    public LedgerCertificate certificate(Serial serial) {
        return certificate(CertificateQuery.of(serial));
    }

    /** Reads a certificate's record, with the issuer's key hash to tell apart two CAs' certificates with one serial. */
    public LedgerCertificate certificate(CertificateQuery certificate) {
        Arguments.required(certificate, "certificate");
        return adapter.callAsOperator(
                LedgerServiceGrpc.getGetLedgerCertificateMethod(),
                GetLedgerCertificateRequest.newBuilder()
                        .setSerial(certificate.serial().toString())
                        .setIssuerKeyHash(certificate.issuerKeyHash())
                        .build());
    }

    /** Has the contracts verify a certificate and all its ancestors. */
    public Verification verify(Serial serial) {
        return verify(CertificateQuery.of(serial));
    }

    /**
     * Has the contracts verify a certificate, with the issuer's key hash to tell apart two CAs' certificates with one
     * serial.
     */
    public Verification verify(CertificateQuery certificate) {
        Arguments.required(certificate, "certificate");
        return adapter.callAsOperator(
                LedgerServiceGrpc.getVerifyLedgerCertificateMethod(),
                VerifyLedgerCertificateRequest.newBuilder()
                        .setSerial(certificate.serial().toString())
                        .setIssuerKeyHash(certificate.issuerKeyHash())
                        .build());
    }

    /** The heads that the CA's audit log must agree with, for {@link AuditLog#verify}. */
    public AuditHeads auditHeads() {
        return auditHeads("");
    }

    /** Only the SDK calls this. */
    public AuditHeads auditHeads(String channel) {
        Arguments.required(channel, "channel");
        return adapter.callAsOperator(
                AuditHeadServiceGrpc.getGetAuditHeadsMethod(),
                GetAuditHeadsRequest.newBuilder().setChannel(channel).build());
    }

    /** One page of blocks, with their hashes and the CAs' records in them, as this organisation's peer has them. */
    public ListBlocksResponse blocks(ListBlocksRequest page) {
        Arguments.required(page, "page");
        return adapter.callAsOperator(BlockServiceGrpc.getListBlocksMethod(), page);
    }

    public Signed envelope(EnvelopeId id) {
        Arguments.required(id, "id");
        return adapter.callAsOperator(
                LedgerServiceGrpc.getGetLedgerEnvelopeMethod(),
                GetLedgerEnvelopeRequest.newBuilder().setId(id.toString()).build());
    }
}
