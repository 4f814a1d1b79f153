package io.pqtrust.client;

import com.google.protobuf.ByteString;
import io.pqtrust.api.FieldText;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.BatchRow;
import io.pqtrust.api.ca.v1.CertificateRow;
import io.pqtrust.api.ca.v1.InventoryRow;
import io.pqtrust.api.ca.v1.StatusRow;
import io.pqtrust.api.record.v1.CertificateRecord;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.api.v1.ChannelAnchor;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.receipt.DigestBatches;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.x509.Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The database's side of an audit. Every hash is computed here, and the columns that CRLs and OCSP are built from are
 * held to the signed bytes beside them.
 */
record StoredFacts(String consortium, AuditedKeys keys) {
    List<Fact> of(InventoryRow row) {
        return switch (row.getRowCase()) {
            case CERTIFICATE -> List.of(certificate(row));
            case STATUS -> List.of(status(row));
            case BATCH -> batch(row);
            case ROW_NOT_SET -> List.of();
        };
    }

    private Fact certificate(InventoryRow row) {
        CertificateRow stored = row.getCertificate();
        String subject = Fact.certificate(stored.getSerial());
        if (stored.getDigest()) {
            String leaf = Sha256.hex(stored.getDer().toByteArray());
            String fault = faultOf(() -> check(stored));
            return row.getRecordId().isEmpty()
                    ? new Fact("unbatched " + subject, Fact.Side.STORED_PENDING, subject, leaf, "", fault)
                    : new Fact(Fact.batch(row.getRecordId()), Fact.Side.FILED, subject, leaf, "", fault);
        }
        ByteString id = Records.id(LedgerRecord.newBuilder()
                .setCertificate(CertificateRecord.newBuilder().setDer(stored.getDer()))
                .build());
        String fault = faultOf(() -> {
            check(stored);
            requireColumn("record_id", row.getRecordId(), id);
        });
        return stored(
                row,
                Fact.certificate(stored.getRef()),
                subject,
                Fact.content(id, stored.getIssuerRef(), stored.getIdentityRef()),
                fault);
    }

    private void check(CertificateRow row) {
        Certificate certificate = Certificate.decode(row.getDer().toByteArray());
        requireColumn("serial", row.getSerial(), certificate.serialText());
        requireColumn("not_after", row.getNotAfter(), Timestamps.of(certificate.notAfter()));
        requireColumn("identity_ref", !row.getIdentityRef().isEmpty(), certificate.isBound());
        if (certificate.isCa() && !row.getDigest() && row.getAuthority().equals(row.getSerial())) {
            // A root's, or one that an outside CA signed. The ledger has checked its signature.
            return;
        }
        Optional<Certificate> identity = Optional.of(row.getIdentityDer())
                .filter(der -> !der.isEmpty())
                .map(der -> Certificate.decode(der.toByteArray()));
        // An identity that is gone is reported itself.
        identity.ifPresent(holder -> requireColumn("identity_ref", certificate.isBoundTo(holder), true));
        if (row.getIssuerRef().equals(row.getIdentityRef())) {
            identity.ifPresent(holder -> requireIssuedBy(row, certificate, holder));
        } else {
            Certificate issuer = key(row.getIssuerRef());
            requireIssuedBy(row, certificate, issuer);
            requireColumn("authority", row.getAuthority(), issuer.serialText());
        }
    }

    private static void requireIssuedBy(CertificateRow row, Certificate certificate, Certificate issuer) {
        Records.require(certificate.isSignedBy(issuer.publicKey()), "its issuer's key did not sign it");
        requireColumn(
                "ref", row.getRef(), CertificateRef.of(certificate, issuer).toString());
    }

    private Fact status(InventoryRow row) {
        StatusRow stored = row.getStatus();
        ByteString id = Records.id(
                LedgerRecord.newBuilder().setStatus(stored.getSigned()).build());
        String fault = faultOf(() -> {
            Status status = Statuses.read(stored.getSigned());
            Purpose.STATUS.verify(consortium, stored.getSigned(), key(Fact.ref(status.getSigner())));
            requireColumn("certificate", stored.getRef(), Fact.ref(status.getCertificate()));
            requireColumn("sequence", stored.getSequence(), status.getSequence());
            requireColumn("authority", stored.getAuthority(), status.getSigner().getSerial());
            requireColumn("number", stored.getNumber(), status.getNumber());
            requireColumn("serial", stored.getSerial(), status.getCertificate().getSerial());
            requireColumn("state", stored.getState(), FieldText.of(status.getState()));
            requireColumn("reason", stored.getReason(), status.getReasonValue());
            requireColumn("time", stored.getTime(), status.getTime());
            requireColumn("record_id", row.getRecordId(), id);
        });
        String serial = stored.getRef().replaceFirst("/.*", "");
        return stored(
                row,
                Fact.status(stored.getSequence(), stored.getRef()),
                Fact.status(stored.getSequence(), serial),
                Fact.content(id),
                fault);
    }

    private static List<Fact> batch(InventoryRow row) {
        BatchRow batch = row.getBatch();
        String name = Fact.batch(row.getRecordId());
        if (batch.getLeavesCount() == 0 || batch.getLeavesCount() != batch.getSerialsCount()) {
            return List.of(stored(row, name, name, "", "its serials and its leaves do not pair up"));
        }
        List<Fact> facts = new ArrayList<>();
        facts.add(stored(
                row,
                name,
                name,
                Fact.content(DigestBatches.tree(batch.getLeavesList()).root(), batch.getLeavesCount()),
                ""));
        for (int leaf = 0; leaf < batch.getLeavesCount(); leaf++) {
            facts.add(new Fact(
                    name,
                    Fact.Side.LEAF,
                    Fact.certificate(batch.getSerials(leaf)),
                    Records.hex(batch.getLeaves(leaf)),
                    "",
                    ""));
        }
        return facts;
    }

    private static Fact stored(InventoryRow row, String key, String subject, String content, String fault) {
        ChannelAnchor anchor = row.getAnchor();
        Fact.Side side = switch (anchor.getState()) {
            case ANCHOR_STATE_PENDING -> Fact.Side.STORED_PENDING;
            case ANCHOR_STATE_REJECTED -> Fact.Side.STORED_REJECTED;
            default -> Fact.Side.STORED;
        };
        String place = anchor.hasTxId() ? Fact.place(anchor.getBlock(), anchor.getTxId()) : anchor.getReason();
        return new Fact(key, side, subject, content, place, fault);
    }

    private Certificate key(String ref) {
        return keys.find(ref)
                .orElseThrow(() -> new ProblemException(ProblemCode.UNKNOWN_ISSUER, "its signer is no key of this CA"));
    }

    private static void requireColumn(String column, Object stored, Object signed) {
        Records.require(stored.equals(signed), "its column " + column + " is not what was signed");
    }

    private static String faultOf(Runnable check) {
        return Problems.refusal(check).map(ProblemException::detail).orElse("");
    }
}
