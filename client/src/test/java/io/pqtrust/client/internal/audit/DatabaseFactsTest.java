package io.pqtrust.client.internal.audit;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.FieldText;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.access.v1.AuditEntry;
import io.pqtrust.api.ca.v1.CertificateRow;
import io.pqtrust.api.ca.v1.InventoryRow;
import io.pqtrust.api.ca.v1.ListInventoryResponse;
import io.pqtrust.api.ca.v1.StatusRow;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.RevocationReason;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.api.v1.AnchorState;
import io.pqtrust.api.v1.ChannelAnchor;
import io.pqtrust.client.audit.AuditListener;
import io.pqtrust.client.audit.AuditReport;
import io.pqtrust.client.audit.Discrepancy;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.TestUser;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.status.Statuses;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Judges made-up rows that claim to be in the outbox, which is where an intruder would leave them. */
class DatabaseFactsTest {
    private static final TestConsortium CONSORTIUM = new TestConsortium();
    private static final TestAuthority ROOT = CONSORTIUM.root();
    private static final TestAuthority ISSUER = CONSORTIUM.issuer();
    private static final TestAuthority NEW_ROOT = CONSORTIUM.newRoot("CN=New Root");
    private static final TestUser ALICE = CONSORTIUM.user("Alice");
    private static final PrivateKey USER_KEY = PrivateKey.generate(Catalogue.ML_DSA_65);
    private static final Registration DORA = ISSUER.issue(identity().delegating());
    private static final Registration CHILD = childOf(DORA);

    private final ListInventoryResponse.Builder issuers = ListInventoryResponse.newBuilder()
            .addRows(row(ROOT.registration(), ROOT.registration()))
            .addRows(row(ISSUER.registration(), ROOT.registration()));
    private final List<Certificate> pinned = new ArrayList<>();
    private final List<AuditEntry> log = new ArrayList<>();

    @Test
    void what_an_anchored_roots_keys_and_their_users_signed_is_pending() {
        AuditReport report = audit(
                issued(ALICE.identity()),
                issued(ALICE.kem()),
                issued(DORA),
                issued(CHILD),
                status(ISSUER.revoke(ISSUER.registration())),
                delegated(status(ISSUER.revoke(CHILD))));

        assertThat(report.discrepancies()).isEmpty();
        assertThat(report.unlistedRoots()).isEmpty();
        assertThat(report.pending()).isEqualTo(6);
    }

    @Test
    void a_root_that_is_neither_anchored_nor_pinned_is_named_with_all_beneath_it() {
        Registration root = NEW_ROOT.registration();
        Registration leaf = NEW_ROOT.issue(identity());
        issuers.addRows(row(root, root));
        InventoryRow.Builder[] rows = {
            row(root, root), row(leaf, root), unbatched(row(leaf, root)), status(NEW_ROOT.revoke(leaf))
        };

        log.add(making(root).build());

        AuditReport report = audit(rows);
        assertThat(report.isClean()).isTrue();
        assertThat(report.pending()).isZero();
        assertThat(report.unlistedRoots())
                .containsExactly(new AuditReport.UnlistedRoot(root.certificate() + " (CN=New Root)", 4, "carol", 7));

        pinned.add(root.certificate());
        assertThat(audit(rows).unlistedRoots()).isEmpty();
    }

    @Test
    void a_root_that_no_entry_of_the_log_made_is_inserted() {
        Registration root = NEW_ROOT.registration();
        issuers.addRows(row(root, root));
        log.add(making(CONSORTIUM.newRoot("CN=New Root").registration()).build());
        log.add(making(root).setOutcome("policy-violation").build());
        log.add(making(root)
                .setDetail("subject=\"" + making(root).getDetail() + "\"")
                .build());

        assertInserted("no entry of its making", row(root, root));
        assertInserted("no entry of its making", unbatched(row(NEW_ROOT.issue(identity()), root)));
    }

    @Test
    void a_key_that_claims_an_outside_ca_needs_that_chain() {
        Registration key = NEW_ROOT.subordinate("CN=Below").registration();
        issuers.addRows(row(key, key));
        assertInserted("leads to no root", row(key, key));

        issuers.addOutsideRecords(NEW_ROOT.registration().toProto().toByteString());
        log.add(making(NEW_ROOT.registration()).setAction("ImportIssuerChain").build());
        assertThat(audit(row(key, key)).unlistedRoots()).hasSize(1);
    }

    @Test
    void a_key_that_only_names_our_root_as_its_issuer_is_inserted() {
        Registration key = ROOT.registration().child(NEW_ROOT.certificate());
        issuers.addRows(row(key, key));

        assertInserted("leads to no root", row(key, key));
    }

    @Test
    void a_user_who_is_filed_as_a_ca_signs_nothing() {
        issuers.addRows(issued(DORA));
        Registration forged = DORA.child(identity().sign(DORA.certificate(), USER_KEY));

        assertInserted("is not a CA's", issued(DORA));
        assertInserted("no key of this CA", row(forged, DORA));
    }

    @Test
    void a_status_needs_a_signer_that_answers_for_its_subject() {
        issuers.addRows(row(NEW_ROOT.registration(), NEW_ROOT.registration()));

        assertInserted("no say", status(NEW_ROOT.release(ALICE.identity())));
        assertInserted("no say", delegated(status(NEW_ROOT.release(CHILD))));
        assertInserted("no say", status(ISSUER.release(ISSUER.registration())));
    }

    @Test
    void only_a_compromise_follows_a_revocation() {
        Registration subject = ALICE.identity();
        LedgerRecord superseded =
                ISSUER.status(subject, State.STATE_REVOKED, RevocationReason.REVOCATION_REASON_SUPERSEDED);
        LedgerRecord compromised = ISSUER.revoke(subject);
        LedgerRecord left =
                ISSUER.status(subject, State.STATE_REVOKED, RevocationReason.REVOCATION_REASON_AFFILIATION_CHANGED);

        assertThat(audit(
                                after(superseded, compromised),
                                after(left, ISSUER.revoke(subject)),
                                after(ISSUER.hold(subject), ISSUER.release(subject)))
                        .discrepancies())
                .isEmpty();
        assertInserted("follows a revocation", after(superseded, ISSUER.release(subject)));
        assertInserted("follows a revocation", after(compromised, ISSUER.hold(subject)));
        assertInserted("follows a revocation", after(compromised, superseded));
        assertInserted("follows a revocation", after(compromised, ISSUER.revoke(subject)));
    }

    @Test
    void a_missing_issuer_or_identity_is_a_discrepancy() {
        for (Registration kem : List.of(CHILD, ALICE.kem())) {
            InventoryRow.Builder orphan = unbatched(issued(kem));
            orphan.getCertificateBuilder().clearIdentityDer();
            assertInserted("identity is not in the database", orphan);
        }
        InventoryRow.Builder unsigned = unbatched(issued(ALICE.identity()));
        unsigned.getCertificateBuilder().clearIssuerRef();
        assertInserted("no key of this CA", unsigned);
    }

    @Test
    void a_user_who_was_not_delegated_to_certifies_no_key() {
        assertInserted("is not a CA", unbatched(issued(childOf(ISSUER.issue(identity())))));
    }

    private void assertInserted(String detail, InventoryRow.Builder row) {
        assertThat(audit(row).discrepancies()).singleElement().satisfies(found -> {
            assertThat(found.kind()).isEqualTo(Discrepancy.Kind.INSERTED);
            assertThat(found.detail()).contains(detail);
        });
    }

    private AuditReport audit(InventoryRow.Builder... rows) {
        var keys = new AuditedKeys(() -> List.of(issuers.build()), pinned);
        keys.noteAnchored(Records.id(ROOT.record()));
        var findings = new AuditFindings(AuditListener.NONE);
        for (InventoryRow.Builder row : rows) {
            new FactGroup(new DatabaseFacts(CONSORTIUM.id(), keys).of(row.build()), findings).judge();
        }
        findings.judgeUnlistedRoots(
                keys.unlistedRoots(),
                RootOrigins.in(filter -> log.stream()
                        .filter(entry -> entry.getAction().equals(filter.getAction()))
                        .toList()));
        return findings.report("pqtrust", 0, 0, 0, 0);
    }

    private static AuditEntry.Builder making(Registration root) {
        return AuditEntry.newBuilder()
                .setSequence(7)
                .setActor("carol")
                .setAction("CreateIssuer")
                .setOutcome("done")
                .setDetail("rootSha256=" + Sha256.hex(root.certificate().der()) + " name=new");
    }

    private static CertificateDraft identity() {
        Certificate model = ALICE.identity().certificate();
        return CertificateDraft.identity(
                Name.parse("CN=Dora"), USER_KEY.publicKey(), UUID.randomUUID(), model.notBefore(), model.notAfter());
    }

    private static Registration childOf(Registration user) {
        Certificate identity = user.certificate();
        return user.child(CertificateDraft.kem(
                                identity, ALICE.kemKey().publicKey(), identity.notBefore(), identity.notAfter())
                        .sign(identity, USER_KEY))
                .boundTo(user);
    }

    private static InventoryRow.Builder issued(Registration registration) {
        return row(registration, ISSUER.registration());
    }

    private static InventoryRow.Builder row(Registration registration, Registration authority) {
        var row = CertificateRow.newBuilder()
                .setSerial(registration.certificate().serialText())
                .setRef(registration.ref().toString())
                .setIssuerRef(registration.issuer().toString())
                .setDer(der(registration))
                .setAuthority(authority.certificate().serialText())
                .setNotAfter(Timestamps.of(registration.certificate().notAfter()));
        registration
                .identity()
                .flatMap(CONSORTIUM::certificate)
                .ifPresent(identity ->
                        row.setIdentityRef(identity.ref().toString()).setIdentityDer(der(identity)));
        return queued(registration.toRecord()).setCertificate(row);
    }

    private static InventoryRow.Builder unbatched(InventoryRow.Builder row) {
        row.getCertificateBuilder().setDigest(true);
        return row.clearRecordId().clearAnchor();
    }

    private static InventoryRow.Builder status(LedgerRecord record) {
        Status status = Statuses.read(record.getStatus());
        return queued(record)
                .setStatus(StatusRow.newBuilder()
                        .setSigned(record.getStatus())
                        .setRef(Fact.ref(status.getCertificate()))
                        .setSequence(status.getSequence())
                        .setAuthority(status.getSigner().getSerial())
                        .setNumber(status.getNumber())
                        .setSerial(status.getCertificate().getSerial())
                        .setState(FieldText.of(status.getState()))
                        .setReason(status.getReasonValue())
                        .setTime(status.getTime()));
    }

    private static InventoryRow.Builder delegated(InventoryRow.Builder row) {
        row.getStatusBuilder().addDelegation(der(CHILD)).addDelegation(der(DORA));
        return row;
    }

    private static InventoryRow.Builder after(LedgerRecord previous, LedgerRecord next) {
        InventoryRow.Builder row = status(next);
        row.getStatusBuilder().setPreviousPayload(previous.getStatus().getPayload());
        return row;
    }

    private static InventoryRow.Builder queued(LedgerRecord record) {
        return InventoryRow.newBuilder()
                .setRecordId(Records.id(record))
                .setAnchor(ChannelAnchor.newBuilder().setState(AnchorState.ANCHOR_STATE_PENDING));
    }

    private static ByteString der(Registration registration) {
        return ByteString.copyFrom(registration.certificate().der());
    }
}
