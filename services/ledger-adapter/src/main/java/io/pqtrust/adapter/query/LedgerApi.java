package io.pqtrust.adapter.query;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import io.grpc.ServiceDescriptor;
import io.pqtrust.adapter.ledger.CopyJobs;
import io.pqtrust.adapter.ledger.Ledger;
import io.pqtrust.adapter.ledger.LedgerSettings;
import io.pqtrust.adapter.ledger.Ledgers;
import io.pqtrust.adapter.reading.LedgerIndex;
import io.pqtrust.adapter.submission.PendingRecords;
import io.pqtrust.api.contract.v1.RegisteredCertificate;
import io.pqtrust.api.ledger.v1.ChannelSummary;
import io.pqtrust.api.ledger.v1.CopyChannelRequest;
import io.pqtrust.api.ledger.v1.GetLedgerCertificateRequest;
import io.pqtrust.api.ledger.v1.GetLedgerEnvelopeRequest;
import io.pqtrust.api.ledger.v1.LedgerCertificate;
import io.pqtrust.api.ledger.v1.LedgerCheck;
import io.pqtrust.api.ledger.v1.LedgerFinding;
import io.pqtrust.api.ledger.v1.LedgerKind;
import io.pqtrust.api.ledger.v1.LedgerServiceGrpc;
import io.pqtrust.api.ledger.v1.LedgerSummary;
import io.pqtrust.api.ledger.v1.VerifyLedgerCertificateRequest;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.v1.Verification;
import io.pqtrust.chaincode.PqCa;
import io.pqtrust.chaincode.PqUser;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.x509.Serial;
import java.util.List;
import java.util.stream.Gatherers;
import org.springframework.stereotype.Component;

@Component
final class LedgerApi implements Api {
    private final Ledgers ledgers;
    private final LedgerSettings settings;
    private final LedgerIndex index;
    private final PendingRecords pending;
    private final CopyJobs copies;
    private final ChannelDiagnostics diagnosis;
    private final ChannelMonitor.Monitors watches;

    LedgerApi(
            Ledgers ledgers,
            LedgerSettings settings,
            LedgerIndex index,
            PendingRecords pending,
            CopyJobs copies,
            ChannelDiagnostics diagnosis,
            ChannelMonitor.Monitors watches) {
        this.ledgers = ledgers;
        this.settings = settings;
        this.index = index;
        this.pending = pending;
        this.copies = copies;
        this.diagnosis = diagnosis;
        this.watches = watches;
    }

    @Override
    public ServiceDescriptor service() {
        return LedgerServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.of(LedgerServiceGrpc.getGetLedgerMethod(), (request, call) -> summary()),
                Rpc.of(LedgerServiceGrpc.getCheckLedgerMethod(), (request, call) -> check()),
                Rpc.of(LedgerServiceGrpc.getCopyChannelMethod(), this::copy),
                Rpc.of(LedgerServiceGrpc.getGetLedgerCertificateMethod(), this::certificate),
                Rpc.of(LedgerServiceGrpc.getVerifyLedgerCertificateMethod(), this::verify),
                Rpc.of(LedgerServiceGrpc.getGetLedgerEnvelopeMethod(), this::envelope));
    }

    private LedgerSummary summary() {
        return LedgerSummary.newBuilder()
                .setKind(
                        settings.kind() == LedgerSettings.Kind.LOCAL
                                ? LedgerKind.LEDGER_KIND_LOCAL
                                : LedgerKind.LEDGER_KIND_FABRIC)
                .setOrganisation(settings.organisation())
                .addAllChannels(ledgers.all().stream().map(this::summary).toList())
                .build();
    }

    private ChannelSummary summary(Ledger ledger) {
        LedgerIndex.Checkpoint read = index.checkpoint(ledger.channel());
        return ChannelSummary.newBuilder()
                .setName(ledger.channel())
                .setHeight(read.nextBlock())
                .setRecords(read.records())
                .setPending(pending.count(ledger.channel()))
                .setCopying(copies.isUnderWay(ledger.channel()))
                .addAllProblems(watches.of(ledger).problems())
                .build();
    }

    private LedgerCheck check() {
        List<LedgerFinding> findings = ledgers.all().stream()
                .gather(Gatherers.mapConcurrent(ledgers.all().size(), this::findings))
                .flatMap(List::stream)
                .toList();
        return LedgerCheck.newBuilder()
                .setOk(findings.stream().allMatch(LedgerFinding::getOk))
                .addAllFindings(findings)
                .build();
    }

    private List<LedgerFinding> findings(Ledger ledger) {
        return diagnosis.checkAll(ledger).stream()
                .map(finding -> LedgerFinding.newBuilder()
                        .setChannel(ledger.channel())
                        .setSubject(finding.subject())
                        .setOk(finding.ok())
                        .setDetail(finding.detail())
                        .build())
                .toList();
    }

    private LedgerSummary copy(CopyChannelRequest request, CallContext call) {
        call.caller().scope().requireEverything("copy a channel, which publishes every name");
        copies.start(ledgers.named(request.getFrom()), ledgers.named(request.getTo()));
        return summary();
    }

    private LedgerCertificate certificate(GetLedgerCertificateRequest request, CallContext call) {
        Serial serial = Serial.parse(request.getSerial());
        RegisteredCertificate found = ask(
                request.getChannel(),
                PqCa.NAME,
                PqCa.QUERY_CERTIFICATE,
                name(serial, request.getIssuerKeyHash()),
                RegisteredCertificate.parser(),
                call);
        return LedgerCertificate.newBuilder()
                .setSerial(serial.toString())
                .setPem(Registration.of(found.getCertificate()).certificate().pem())
                .setState(found.hasStatus() ? Statuses.read(found.getStatus()).getState() : State.STATE_ACTIVE)
                .build();
    }

    private Verification verify(VerifyLedgerCertificateRequest request, CallContext call) {
        return ask(
                request.getChannel(),
                PqCa.NAME,
                PqCa.VERIFY_CERTIFICATE,
                name(Serial.parse(request.getSerial()), request.getIssuerKeyHash()),
                Verification.parser(),
                call);
    }

    private Signed envelope(GetLedgerEnvelopeRequest request, CallContext call) {
        return ask(
                request.getChannel(),
                PqUser.NAME,
                PqUser.QUERY_ENVELOPE,
                EnvelopeId.parse(request.getId()).toString(),
                Signed.parser(),
                call);
    }

    private static String name(Serial serial, String issuerKeyHash) {
        return issuerKeyHash.isEmpty() ? serial.toString() : new CertificateRef(serial, issuerKeyHash).toString();
    }

    private <T extends Message> T ask(
            String channel, String contract, String function, String argument, Parser<T> parser, CallContext call) {
        return ledgers.ask(channel, contract, function, ByteString.copyFromUtf8(argument), parser, call);
    }
}
