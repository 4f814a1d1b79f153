package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.confidential.v1.EraseVaultRequest;
import io.pqtrust.api.confidential.v1.VaultChange;
import io.pqtrust.api.confidential.v1.VaultListing;
import io.pqtrust.api.confidential.v1.VaultMaterial;
import io.pqtrust.api.confidential.v1.VaultQuery;
import io.pqtrust.api.confidential.v1.VaultReading;
import io.pqtrust.api.confidential.v1.VaultRecord;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.vault.VaultId;
import java.util.List;

/** The contract that keeps ciphertexts in a private collection, and re-keys them without seeing a key or the content. */
public final class PqVault implements Contract {
    public static final String NAME = "pqvault";

    /** The private collection that its definition must have. */
    public static final String COLLECTION = "vault";

    /** Takes a {@code Signed} change, with a {@code VaultMaterial} as its transient input. */
    public static final String CHANGE = "Change";

    /** Takes a record's id, and gives its public {@code VaultRecord}. */
    public static final String DESCRIBE = "Describe";

    /** Takes a {@code Signed} query, and gives a {@code VaultReading}. Never submit it: a block would hold the answer. */
    public static final String READ = "Read";

    /** Takes a {@code Signed} query, and gives a {@code VaultListing}. */
    public static final String LIST = "List";

    /** Takes a {@code Signed} invitation key. */
    public static final String SET_INVITATION_KEY = "SetInvitationKey";

    /** Takes a {@code Signed} query, and gives {@code InvitationKeys}. */
    public static final String LIST_INVITATION_KEYS = "ListInvitationKeys";

    /** Takes an {@code EraseVaultRequest}, and gives a {@code VaultListing} of the records that its order covers. */
    public static final String FIND_ERASABLE = "FindErasable";

    /** Takes a {@code Signed} order, with such a listing as its transient input. */
    public static final String ERASE = "Erase";

    private static final int PAGE = 50;

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public ByteString invoke(WorldState transaction, String function, List<ByteString> arguments) {
        var callers = new CallerAuthenticator(transaction);
        var vault = new VaultState(transaction);
        return switch (function) {
            case CHANGE -> new VaultChanges(callers, vault).apply(Arguments.signed(arguments));
            case ERASE -> new VaultErasures(callers, vault).erase(Arguments.signed(arguments));
            case FIND_ERASABLE ->
                new VaultErasures(callers, vault)
                        .find(Records.parse(EraseVaultRequest.parser(), Arguments.only(arguments), "request"))
                        .toByteString();
            case DESCRIBE ->
                vault.record(VaultId.parse(Arguments.text(arguments))).toByteString();
            case SET_INVITATION_KEY -> new VaultInvitations(callers).set(Arguments.signed(arguments));
            case LIST_INVITATION_KEYS ->
                new VaultInvitations(callers).list(Arguments.signed(arguments)).toByteString();
            case READ, LIST -> {
                Signed signed = Arguments.signed(arguments);
                VaultQuery query = Purpose.VAULT_QUERY.peek(signed, VaultQuery.parser());
                var user = new User(
                        callers.certificates(), Person.of(callers.admit(Purpose.VAULT_QUERY, signed, query.getCall())));
                yield (function.equals(READ) ? read(vault, user, query) : list(vault, user, query)).toByteString();
            }
            default -> throw Arguments.unknownFunction(this, function);
        };
    }

    private static VaultReading read(VaultState vault, User user, VaultQuery query) {
        VaultRecord record = vault.live(new VaultId(query.getId()));
        if (!user.owns(record) && (query.getPrevious() || !user.reads(record))) {
            throw new ProblemException(
                    ProblemCode.NOT_A_PARTY,
                    "this user is neither the owner of vault record " + record.getId() + " nor a reader of "
                            + (query.getPrevious()
                                    ? "its past"
                                    : "epoch " + record.getCurrent().getNumber())
                            + "; its owner can add readers by rotating it");
        }
        if (query.getPrevious() && !record.hasPrevious()) {
            throw new ProblemException(
                    ProblemCode.WRONG_EPOCH, "vault record " + record.getId() + " has only its current epoch");
        }
        VaultMaterial stored = vault.material(record, query.getPrevious() ? record.getPrevious() : record.getCurrent());
        var reading = VaultReading.newBuilder().setRecord(record);
        VaultMaterial.Builder given = reading.getMaterialBuilder();
        if (!query.getWithoutCiphertext()) {
            given.setCiphertext(stored.getCiphertext());
        }
        if (user.owns(record)) {
            given.setOwnerKey(stored.getOwnerKey());
        }
        stored.getCopiesList().stream()
                .filter(copies ->
                        copies.getUserId().equals(user.person().userId().toString()))
                .forEachOrdered(given::addCopies);
        if (given.getCopiesCount() > 0) {
            given.setChange(stored.getChange());
            VaultChange change = Purpose.VAULT_CHANGE.peek(stored.getChange(), VaultChange.parser());
            reading.setEvidence(user.certificates()
                    .evidence(List.of(
                            change.getCall().getSigner(), query.getCall().getSigner())));
        }
        return reading.build();
    }

    private static VaultListing list(VaultState vault, User user, VaultQuery query) {
        IndexPage page = vault.recordsOf(user.person().userId(), query.getCursor(), PAGE);
        var listing = VaultListing.newBuilder();
        page.names().stream()
                .map(id -> vault.record(new VaultId(id)))
                .filter(record -> user.owns(record) || user.reads(record))
                .forEachOrdered(listing::addRecords);
        page.nextCursor().ifPresent(listing::setNextCursor);
        return listing.build();
    }

    private record User(CaReader certificates, Person person) {
        boolean owns(VaultRecord record) {
            return record.getOwner().equals(person.toString());
        }

        /**
         * Readers' certificates are checked only on reading, so that a rotation's cost does not grow with their number.
         */
        boolean reads(VaultRecord record) {
            return record.getCurrent().getReadersList().stream()
                    .filter(reader -> reader.getUserId().equals(person.userId().toString()))
                    .anyMatch(reader -> holds(CertificateRef.of(reader.getIdentity())));
        }

        private boolean holds(CertificateRef identity) {
            try {
                return Person.of(certificates.identity(identity)).equals(person);
            } catch (ProblemException unknownOrExpelled) {
                return false;
            }
        }
    }
}
