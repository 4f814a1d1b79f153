package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.confidential.v1.EraseVaultRequest;
import io.pqtrust.api.confidential.v1.VaultErasure;
import io.pqtrust.api.confidential.v1.VaultListing;
import io.pqtrust.api.confidential.v1.VaultRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.api.record.v1.State;
import io.pqtrust.pki.chain.Chain;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.vault.NestedCipher;
import io.pqtrust.pki.vault.VaultId;
import java.util.List;
import java.util.UUID;

/** Erases the vault records of a user who has left an organisation, on a signed order from one of its CAs. */
record VaultErasures(CallerAuthenticator callers, VaultState vault) {
    private static final int PAGE = 50;

    /** An order that has been verified. */
    private record Order(VaultErasure terms, Person leaver) {
        boolean covers(VaultRecord record) {
            return record.getOwner().equals(leaver.toString())
                    && (terms.getRecordsCount() == 0 || terms.getRecordsList().contains(record.getId()));
        }
    }

    /** One page of the records that the order covers. */
    VaultListing find(EraseVaultRequest request) {
        Order order = admit(Records.bare(request.getOrder()));
        IndexPage page = vault.recordsOf(order.leaver().userId(), request.getCursor(), PAGE);
        var listing = VaultListing.newBuilder();
        page.names().stream()
                .map(id -> vault.record(new VaultId(id)))
                .filter(order::covers)
                .forEachOrdered(listing::addRecords);
        page.nextCursor().ifPresent(listing::setNextCursor);
        return listing.build();
    }

    /** Deletes the records of the page that is the transient input. Nothing but their ids is taken from it. */
    ByteString erase(Signed signed) {
        Order order = admit(signed);
        WorldState transaction = callers.transaction();
        if (order.terms().getDryRun() || !order.leaver().organisation().equals(transaction.caller())) {
            throw new ProblemException(
                    ProblemCode.FORBIDDEN,
                    order.terms().getDryRun()
                            ? "the order is for a dry run"
                            : "only " + order.leaver().organisation() + " may erase its users' records, and "
                                    + transaction.caller() + " submitted this");
        }
        List<VaultRecord> page =
                Arguments.input(transaction, VaultListing.parser()).getRecordsList();
        Records.require(page.size() <= PAGE, "a transaction erases up to " + PAGE + " records");
        boolean written = false;
        for (String id : page.stream().map(VaultRecord::getId).distinct().toList()) {
            VaultRecord record = vault.record(new VaultId(id));
            if (!order.covers(record)) {
                throw new ProblemException(ProblemCode.NOT_A_PARTY, "the order does not cover vault record " + id);
            }
            if (record.hasCurrent()) {
                new VaultChanges(callers, vault).erase(record, NestedCipher.hash(signed.getPayload()));
                written = true;
            }
        }
        return written ? Contract.WRITTEN : ByteString.EMPTY;
    }

    private Order admit(Signed signed) {
        VaultErasure terms = Purpose.VAULT_ERASURE.peek(signed, VaultErasure.parser());
        Chain authority = callers.admitAuthority(Purpose.VAULT_ERASURE, signed, terms.getCall());
        Records.require(
                terms.getUserId().matches("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
                        && terms.getIdentitiesCount() > 0,
                "an order needs a user id in lower case, and the user's identities");
        terms.getIdentitiesList().stream()
                .flatMap(id -> callers.certificates().certificate(CertificateRef.of(id)).stream())
                .forEachOrdered(this::requireEnded);
        return new Order(terms, new Person(authority.root().organisation(), UUID.fromString(terms.getUserId())));
    }

    /** The CA has checked this too, but the ledger may not have its revocation yet. */
    private void requireEnded(Registration identity) {
        CaReader certificates = callers.certificates();
        boolean revoked = certificates.ancestry(identity.ref().toId()).stream()
                .flatMap(link -> certificates.status(link.ref()).stream())
                .anyMatch(status -> status.getState() == State.STATE_REVOKED);
        if (!revoked
                && !callers.transaction().time().isAfter(identity.certificate().notAfter())) {
            throw new ProblemException(
                    ProblemCode.STALE_STATUS,
                    "the user's " + identity.certificate() + " is neither revoked nor expired on "
                            + callers.transaction().channel() + "; wait until its revocation is anchored");
        }
    }
}
