package io.pqtrust.ca.receipt;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.GetReceiptResponse;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Receipt;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.api.v1.ChannelAnchor;
import io.pqtrust.ca.digest.BatchStore;
import io.pqtrust.ca.digest.ReceiptKeys;
import io.pqtrust.ca.issuer.ConsortiumId;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.RenewalChains;
import io.pqtrust.ca.store.StatusStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.ca.store.StoredStatus;
import io.pqtrust.kit.auth.Scope;
import io.pqtrust.kit.outbox.Anchors;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.receipt.DigestBatches;
import io.pqtrust.pki.receipt.PeriodicRecord;
import io.pqtrust.pki.receipt.ReceiptFile;
import io.pqtrust.pki.receipt.UserRecords;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Statuses;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Builds a receipt when it is asked for, so that it names the record's place as it is now. An empty channel stands for any. */
@Component
final class Receipts {
    private final Issuers issuers;
    private final ReceiptKeys keys;
    private final BatchStore batches;
    private final CaRegistry registry;
    private final CertificateStore store;
    private final RenewalChains lines;
    private final StatusStore statuses;
    private final Anchors anchors;
    private final NewestRecords newest;
    private final ConsortiumId consortium;
    private final JdbcClient jdbc;
    private final Clock clock;

    Receipts(
            Issuers issuers,
            ReceiptKeys keys,
            BatchStore batches,
            CaRegistry registry,
            CertificateStore store,
            RenewalChains lines,
            StatusStore statuses,
            Anchors anchors,
            NewestRecords newest,
            ConsortiumId consortium,
            JdbcClient jdbc,
            Clock clock) {
        this.issuers = issuers;
        this.keys = keys;
        this.batches = batches;
        this.registry = registry;
        this.store = store;
        this.lines = lines;
        this.statuses = statuses;
        this.anchors = anchors;
        this.newest = newest;
        this.consortium = consortium;
        this.jdbc = jdbc;
        this.clock = clock;
    }

    GetReceiptResponse forCertificate(StoredCertificate stored, String channel) {
        String what = stored.certificate().toString();
        ByteString recordId = stored.recordId().orElseThrow(() -> pending(what));
        Receipt.Builder receipt = placed(what, recordId, channel);
        if (stored.metadata().digest()) {
            ByteString leaf = ByteString.copyFrom(stored.certificate().hash());
            BatchStore.Stored batch = batches.find(recordId)
                    .filter(found -> found.leaves().contains(leaf))
                    .orElseThrow(() -> altered(what));
            int index = batch.leaves().indexOf(leaf);
            receipt.setRecord(batch.record())
                    .setIndex(index)
                    .addAllPath(DigestBatches.tree(batch.leaves()).path(index));
        } else {
            receipt.setRecord(stored.registration().toRecord());
        }
        if (!Records.id(receipt.getRecord()).equals(recordId)) {
            throw altered(what);
        }
        return sign(receipt, stored.registration(), issuers.authorityOver(stored));
    }

    GetReceiptResponse forStatus(StoredCertificate certificate, String channel) {
        StoredStatus stored = registry.worstStatus(certificate.registration())
                .or(() -> statuses.inForce(certificate.registration().ref()))
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.INVALID_REQUEST, certificate.certificate() + " has never been revoked or held"));
        Status status = stored.status();
        String what = "the status of " + certificate.certificate();
        Signed signed = jdbc.sql("SELECT payload, signature FROM statuses WHERE certificate = ? AND sequence = ?")
                .params(CertificateRef.of(status.getCertificate()).toString(), status.getSequence())
                .query((row, index) -> Signed.newBuilder()
                        .setVersion(Purpose.VERSION)
                        .setPayload(ByteString.copyFrom(row.getBytes("payload")))
                        .setSignature(ByteString.copyFrom(row.getBytes("signature")))
                        .build())
                .optional()
                .orElseThrow(() -> altered(what));
        return forStatus(what, signed, channel);
    }

    GetReceiptResponse forAuditHead(String channel, Scope scope) {
        return forRecord(
                newest.auditHead(channel).orElseThrow(() -> unplaced("the audit log's head", channel)), channel, scope);
    }

    GetReceiptResponse forHeartbeat(String issuer, String channel, Scope scope) {
        scope.require(issuer);
        return forRecord(
                newest.heartbeat(issuers.named(issuer).serial(), channel)
                        .orElseThrow(() -> unplaced("the heartbeat of the issuer " + issuer, channel)),
                channel,
                scope);
    }

    /** Only the record's id is kept here, and that leaves out its signature, so the signature is checked now. */
    GetReceiptResponse forRecord(LedgerRecord record, String channel, Scope scope) {
        if (record.hasTrustList()) {
            IssuerKey issuer = issuers.allKeys().reversed().stream()
                    .filter(key -> registry.isListed(key.registration())
                            && Problems.refusal(() -> registry.requireGood(key.registration()))
                                    .isEmpty())
                    .findFirst()
                    .orElseThrow(() ->
                            new ProblemException(ProblemCode.UNTRUSTED, "this CA has no good key under a listed root"));
            return sign(
                    placed("the trust list", Records.id(record), channel).setRecord(record),
                    issuer.registration(),
                    issuer);
        }
        Optional<PeriodicRecord> periodic = PeriodicRecord.of(record);
        if (periodic.isPresent()) {
            return forPeriodic(record, periodic.get(), channel, scope);
        }
        if (record.hasStatus()) {
            StoredCertificate subject = own(CertificateRef.of(
                            Statuses.read(record.getStatus()).getCertificate()))
                    .requireWithin(scope);
            Purpose.STATUS.verify(
                    consortium.value(),
                    record.getStatus(),
                    issuers.authorityOver(subject).certificate());
            return forStatus("this status of " + subject.certificate(), record.getStatus(), channel);
        }
        StoredCertificate signer = lines.signerOf(
                        own(
                                UserRecords.named(record)
                                        .orElseThrow(
                                                () -> new ProblemException(
                                                        ProblemCode.INVALID_REQUEST,
                                                        "give a trust list, a status, a heartbeat, an audit head, an envelope, prekeys or a confirmation; a certificate's receipt is got by its serial"))))
                .requireWithin(scope);
        UserRecords.requireSignedBy(record, registry.path(signer.registration()), consortium.value());
        return sign(
                placed("the record", Records.id(record), channel).setRecord(record),
                signer.registration(),
                issuers.authorityOver(signer));
    }

    private GetReceiptResponse forPeriodic(LedgerRecord record, PeriodicRecord periodic, String channel, Scope scope) {
        Registration signer = own(periodic.signer()).registration();
        periodic.requireSignedBy(signer, consortium.value());
        IssuerKey issuer = issuers.allKeys().stream()
                .filter(key -> key.registration().equals(signer))
                .findFirst()
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNKNOWN_ISSUER, signer.certificate() + " is no key of this CA"));
        if (record.hasAuditHead()) {
            scope.requireEverything("get a receipt for the audit log");
        } else {
            scope.require(issuer.name());
        }
        return sign(placed("the record", Records.id(record), channel).setRecord(record), signer, issuer);
    }

    private StoredCertificate own(CertificateRef ref) {
        return store.find(ref)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNKNOWN_CERTIFICATE,
                        "certificate " + ref.serial() + " is not this CA's; ask the CA that issued it"));
    }

    private GetReceiptResponse forStatus(String what, Signed signed, String channel) {
        Status status = Statuses.read(signed);
        LedgerRecord record = LedgerRecord.newBuilder().setStatus(signed).build();
        IssuerKey signer =
                issuers.withSerial(own(CertificateRef.of(status.getSigner())).serial());
        Receipt.Builder receipt = placed(what, Records.id(record), channel).setRecord(record);
        registry.certificate(CertificateRef.of(status.getCertificate()))
                .filter(Registration::isDelegatedChild)
                .ifPresent(child -> registry.path(child)
                        .subList(0, 2)
                        .forEach(link -> receipt.addDelegation(ByteString.copyFrom(link.der()))));
        return sign(receipt, signer.registration(), signer);
    }

    private Receipt.Builder placed(String what, ByteString recordId, String channel) {
        List<ChannelAnchor> wanted = anchorsOn(channel, recordId);
        if (wanted.stream().allMatch(ChannelAnchor::hasReason)) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    what + " has no receipt, since the ledger rejected it: "
                            + wanted.getFirst().getReason());
        }
        ChannelAnchor anchor =
                wanted.stream().filter(ChannelAnchor::hasTxId).findFirst().orElseThrow(() -> pending(what));
        return Receipt.newBuilder()
                .setChannel(anchor.getChannel())
                .setTxId(anchor.getTxId())
                .setBlock(anchor.getBlock());
    }

    private List<ChannelAnchor> anchorsOn(String channel, ByteString recordId) {
        List<ChannelAnchor> all = anchors.of(recordId).getChannelsList();
        List<ChannelAnchor> wanted = all.stream()
                .filter(anchor -> channel.isEmpty() || anchor.getChannel().equals(channel))
                .toList();
        if (wanted.isEmpty()) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST,
                    "this CA anchors to "
                            + all.stream().map(ChannelAnchor::getChannel).toList() + ", not to " + channel);
        }
        return wanted;
    }

    /** Waiting is no use if the channel is not this CA's, so that is refused first. */
    private ProblemException unplaced(String what, String channel) {
        anchorsOn(channel, ByteString.EMPTY);
        return pending(what);
    }

    private GetReceiptResponse sign(Receipt.Builder receipt, Registration first, IssuerKey authority) {
        Instant now = clock.instant();
        if (now.isAfter(authority.certificate().notAfter())) {
            throw new ProblemException(
                    ProblemCode.CERTIFICATE_EXPIRED,
                    "the key of " + authority.certificate().subject()
                            + " has expired, and its receipt key with it; earlier receipts stay good");
        }
        ReceiptKeys.Key key = keys.of(authority);
        registry.path(first).forEach(link -> receipt.addChain(ByteString.copyFrom(link.der())));
        receipt.setConsortium(consortium.value())
                .setSigner(ByteString.copyFrom(key.certificate().der()))
                .setTime(Timestamps.of(now));
        return GetReceiptResponse.newBuilder()
                .setPem(ReceiptFile.write(Purpose.RECEIPT.sign(consortium.value(), receipt.build(), key.signer())))
                .setChannel(receipt.getChannel())
                .setTxId(receipt.getTxId())
                .setBlock(receipt.getBlock())
                .build();
    }

    private static ProblemException pending(String what) {
        return new ProblemException(
                ProblemCode.MISSING_DEPENDENCY, what + " is not anchored yet, so it has no receipt; ask again later");
    }

    private static ProblemException altered(String what) {
        return new ProblemException(
                ProblemCode.INTERNAL,
                what + " is not stored as it was anchored; audit the CA's database against the ledger");
    }
}
