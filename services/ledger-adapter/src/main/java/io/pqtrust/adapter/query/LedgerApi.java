package io.pqtrust.adapter.query;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import io.grpc.ServiceDescriptor;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerException;
import io.pqtrust.adapter.ledger.LedgerSettings;
import io.pqtrust.adapter.reading.LedgerIndex;
import io.pqtrust.adapter.submission.PendingRecords;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.contract.v1.RegisteredCertificate;
import io.pqtrust.api.ledger.v1.ChannelSummary;
import io.pqtrust.api.ledger.v1.GetLedgerCertificateRequest;
import io.pqtrust.api.ledger.v1.GetLedgerEnvelopeRequest;
import io.pqtrust.api.ledger.v1.GetLedgerRequest;
import io.pqtrust.api.ledger.v1.LedgerCertificate;
import io.pqtrust.api.ledger.v1.LedgerKind;
import io.pqtrust.api.ledger.v1.LedgerServiceGrpc;
import io.pqtrust.api.ledger.v1.LedgerSummary;
import io.pqtrust.api.ledger.v1.VerifyLedgerCertificateRequest;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.v1.Verification;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.chaincode.PqUser;
import io.pqtrust.kit.auth.Caller;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Operation;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class LedgerApi implements Api {
    private final Ledger ledger;
    private final LedgerSettings settings;
    private final LedgerIndex index;
    private final PendingRecords pending;

    LedgerApi(Ledger ledger, LedgerSettings settings, LedgerIndex index, PendingRecords pending) {
        this.ledger = ledger;
        this.settings = settings;
        this.index = index;
        this.pending = pending;
    }

    @Override
    public ServiceDescriptor service() {
        return LedgerServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Operation<?, ?>> operations() {
        return List.of(
                Operation.of(LedgerServiceGrpc.getGetLedgerMethod(), this::summary),
                Operation.of(LedgerServiceGrpc.getGetLedgerCertificateMethod(), this::certificate),
                Operation.of(LedgerServiceGrpc.getVerifyLedgerCertificateMethod(), this::verify),
                Operation.of(LedgerServiceGrpc.getGetLedgerEnvelopeMethod(), this::envelope));
    }

    private LedgerSummary summary(GetLedgerRequest request, Caller caller) {
        LedgerIndex.Checkpoint read = index.checkpoint();
        return LedgerSummary.newBuilder()
                .setKind(
                        settings.kind() == LedgerSettings.Kind.LOCAL
                                ? LedgerKind.LEDGER_KIND_LOCAL
                                : LedgerKind.LEDGER_KIND_FABRIC)
                .setOrganisation(settings.organisation())
                .addChannels(ChannelSummary.newBuilder()
                        .setName(ledger.channel())
                        .setHeight(read.nextBlock())
                        .setRecords(read.records())
                        .setPending(pending.count()))
                .build();
    }

    private LedgerCertificate certificate(GetLedgerCertificateRequest request, Caller caller) {
        Serial serial = Serial.parse(request.getSerial());
        RegisteredCertificate found = ask(
                PqCa.NAME,
                PqCa.QUERY_CERTIFICATE,
                name(serial, request.getIssuerKeyHash()),
                RegisteredCertificate.parser());
        return LedgerCertificate.newBuilder()
                .setSerial(serial.toString())
                .setPem(Registration.of(found.getCertificate()).certificate().pem())
                .setState(found.hasStatus() ? Statuses.read(found.getStatus()).getState() : State.STATE_ACTIVE)
                .build();
    }

    private Verification verify(VerifyLedgerCertificateRequest request, Caller caller) {
        return ask(
                PqCa.NAME,
                PqCa.VERIFY_CERTIFICATE,
                name(Serial.parse(request.getSerial()), request.getIssuerKeyHash()),
                Verification.parser());
    }

    private Signed envelope(GetLedgerEnvelopeRequest request, Caller caller) {
        return ask(
                PqUser.NAME,
                PqUser.QUERY_ENVELOPE,
                EnvelopeId.parse(request.getId()).toString(),
                Signed.parser());
    }

    private static String name(Serial serial, String issuerKeyHash) {
        return issuerKeyHash.isEmpty() ? serial.toString() : new CertificateRef(serial, issuerKeyHash).toString();
    }

    private <T extends Message> T ask(String contract, String function, String argument, Parser<T> parser) {
        try {
            return Records.stored(
                    parser,
                    ledger.evaluate(contract, function, List.of(ByteString.copyFromUtf8(argument)))
                            .toByteArray());
        } catch (LedgerException e) {
            throw new ProblemException(ProblemCode.UNAVAILABLE, "the ledger cannot be reached: " + e.getMessage(), e);
        }
    }
}
