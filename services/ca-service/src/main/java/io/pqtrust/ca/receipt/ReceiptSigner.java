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
import io.pqtrust.ca.digest.ReceiptKeys;
import io.pqtrust.ca.issuer.ConsortiumId;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.CertificateStore;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.outbox.Anchors;
import io.pqtrust.pki.receipt.ReceiptFile;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Statuses;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.springframework.stereotype.Component;

/** Builds a receipt when it is asked for, so that it names the record's place as it is now. An empty channel stands for any. */
@Component
final class ReceiptSigner {
    private final Issuers issuers;
    private final ReceiptKeys keys;
    private final CaRegistry registry;
    private final CertificateStore store;
    private final Anchors anchors;
    private final ConsortiumId consortium;
    private final Clock clock;

    ReceiptSigner(
            Issuers issuers,
            ReceiptKeys keys,
            CaRegistry registry,
            CertificateStore store,
            Anchors anchors,
            ConsortiumId consortium,
            Clock clock) {
        this.issuers = issuers;
        this.keys = keys;
        this.registry = registry;
        this.store = store;
        this.anchors = anchors;
        this.consortium = consortium;
        this.clock = clock;
    }

    StoredCertificate own(CertificateRef ref, CallContext call) {
        return store.find(ref, call)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNKNOWN_CERTIFICATE,
                        "certificate " + ref.serial() + " is not this CA's; ask the CA that issued it"));
    }

    GetReceiptResponse forStatus(String what, Signed signed, String channel, CallContext call) {
        Status status = Statuses.read(signed);
        LedgerRecord record = LedgerRecord.newBuilder().setStatus(signed).build();
        IssuerKey signer = issuers.withSerial(
                own(CertificateRef.of(status.getSigner()), call).serial(), call);
        Receipt.Builder receipt = placed(what, Records.id(record), channel).setRecord(record);
        registry.certificate(CertificateRef.of(status.getCertificate()), call)
                .filter(Registration::isDelegatedChild)
                .ifPresent(child -> registry.path(child, call)
                        .subList(0, 2)
                        .forEach(link -> receipt.addDelegation(ByteString.copyFrom(link.der()))));
        return sign(receipt, signer.registration(), signer, call);
    }

    Receipt.Builder placed(String what, ByteString recordId, String channel) {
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

    /** Waiting is no use if the channel is not this CA's, so that is refused first. */
    ProblemException unplaced(String what, String channel) {
        anchorsOn(channel, ByteString.EMPTY);
        return pending(what);
    }

    GetReceiptResponse sign(Receipt.Builder receipt, Registration first, IssuerKey authority, CallContext call) {
        Instant now = clock.instant();
        if (now.isAfter(authority.certificate().notAfter())) {
            throw new ProblemException(
                    ProblemCode.CERTIFICATE_EXPIRED,
                    "the key of " + authority.certificate().subject()
                            + " has expired, and its receipt key with it; earlier receipts stay good");
        }
        ReceiptKeys.Key key = keys.of(authority, call);
        registry.path(first, call).forEach(link -> receipt.addChain(ByteString.copyFrom(link.der())));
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

    static ProblemException pending(String what) {
        return new ProblemException(
                ProblemCode.MISSING_DEPENDENCY, what + " is not anchored yet, so it has no receipt; ask again later");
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
}
