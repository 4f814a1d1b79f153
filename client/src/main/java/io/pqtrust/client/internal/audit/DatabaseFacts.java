package io.pqtrust.client.internal.audit;

import com.google.protobuf.ByteString;
import io.pqtrust.api.FieldText;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.BatchRow;
import io.pqtrust.api.ca.v1.CertificateRow;
import io.pqtrust.api.ca.v1.InventoryRow;
import io.pqtrust.api.ca.v1.StatusRow;
import io.pqtrust.api.record.v1.CertificateRecord;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.api.v1.ChannelAnchor;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.chain.StatusAuthority;
import io.pqtrust.pki.chain.Supersession;
import io.pqtrust.pki.receipt.DigestBatches;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificatePath;
import java.util.ArrayList;
import java.util.List;

/**
 * The database's side of an audit. Every hash is computed here, and the columns that CRLs and OCSP are built from are
 * held to the signed bytes beside them.
 */
public record DatabaseFacts(String consortium, AuditedKeys keys) {
    public List<Fact> of(InventoryRow row) {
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
            Fact fact = row.getRecordId().isEmpty()
                    ? new Fact("unbatched " + subject, Fact.Side.STORED_PENDING, subject, leaf, "", "")
                    : new Fact(Fact.batch(row.getRecordId()), Fact.Side.FILED, subject, leaf, "", "");
            return fact.checkedBy(() -> check(stored));
        }
        ByteString id = Records.id(LedgerRecord.newBuilder()
                .setCertificate(CertificateRecord.newBuilder().setDer(stored.getDer()))
                .build());
        return stored(
                        row,
                        Fact.certificate(stored.getRef()),
                        subject,
                        Fact.content(id, stored.getIssuerRef(), stored.getIdentityRef()),
                        "")
                .checkedBy(() -> {
                    AuditedKeys.Key authority = check(stored);
                    requireColumn("record_id", row.getRecordId(), id);
                    return authority;
                });
    }

    /** Returns the key that answers for the certificate. */
    private AuditedKeys.Key check(CertificateRow row) {
        Certificate certificate = decode(row.getDer());
        requireColumn("serial", row.getSerial(), keys.serialOf(row.getRef(), certificate.serialText()));
        requireColumn("not_after", row.getNotAfter(), Timestamps.of(certificate.notAfter()));
        requireColumn("identity_ref", !row.getIdentityRef().isEmpty(), certificate.isBound());
        Records.require(!keys.isMisfiled(row.getSerial()), "it is filed as a key of the CA, and is not a CA's");
        if (row.getAuthority().equals(row.getSerial())) {
            // A root's, or one that an outside CA signed. It is a key only if its chain holds.
            AuditedKeys.Key own = keys.withRef(row.getRef());
            requireColumn("der", certificate, own.certificate());
            return own;
        }
        boolean delegated = certificate.isBound() && row.getIssuerRef().equals(row.getIdentityRef());
        AuditedKeys.Key authority = delegated ? keys.withSerial(row.getAuthority()) : keys.withRef(row.getIssuerRef());
        requireColumn("authority", row.getAuthority(), authority.serial());
        Certificate issuer = authority.certificate();
        if (certificate.isBound()) {
            Records.require(!row.getIdentityDer().isEmpty(), "its identity is not in the database");
            Certificate identity = decode(row.getIdentityDer());
            requireColumn("identity_ref", certificate.isBoundTo(identity), true);
            requireColumn(
                    "identity_ref",
                    row.getIdentityRef(),
                    CertificateRef.of(identity, issuer).toString());
            if (delegated) {
                CertificatePath.verify(List.of(certificate, identity, issuer));
                issuer = identity;
            }
        }
        requireIssuedBy(row, certificate, issuer);
        return authority;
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
        String serial = stored.getRef().replaceFirst("/.*", "");
        return stored(
                        row,
                        Fact.status(stored.getSequence(), stored.getRef()),
                        Fact.status(stored.getSequence(), serial),
                        Fact.content(id),
                        "")
                .checkedBy(() -> {
                    AuditedKeys.Key signer = check(stored);
                    requireColumn("record_id", row.getRecordId(), id);
                    return signer;
                });
    }

    /** Returns the key that signed the status. */
    private AuditedKeys.Key check(StatusRow row) {
        Status status = Statuses.read(row.getSigned());
        AuditedKeys.Key signer = keys.withRef(Fact.ref(status.getSigner()));
        Purpose.STATUS.verify(consortium, row.getSigned(), signer.certificate());
        requireColumn("certificate", row.getRef(), Fact.ref(status.getCertificate()));
        requireColumn("sequence", row.getSequence(), status.getSequence());
        requireColumn("authority", row.getAuthority(), signer.serial());
        requireColumn("number", row.getNumber(), status.getNumber());
        requireColumn(
                "serial",
                row.getSerial(),
                keys.serialOf(row.getRef(), status.getCertificate().getSerial()));
        requireColumn("state", row.getState(), FieldText.of(status.getState()));
        requireColumn("reason", row.getReason(), status.getReasonValue());
        requireColumn("time", row.getTime(), status.getTime());
        StatusAuthority.require(
                signer.registration(),
                status,
                row.getDelegationList().stream().map(DatabaseFacts::decode).toList());
        Status previous = Records.parse(Status.parser(), row.getPreviousPayload(), "status before it");
        Records.require(
                previous.getState() != State.STATE_REVOKED
                        || (status.getState() == State.STATE_REVOKED
                                && Supersession.givesWayTo(previous, status.getReason())),
                "it follows a revocation, which is final");
        return signer;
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

    private static Certificate decode(ByteString der) {
        return Certificate.decode(der.toByteArray());
    }

    private static void requireColumn(String column, Object stored, Object signed) {
        Records.require(stored.equals(signed), "its column " + column + " is not what was signed");
    }
}
