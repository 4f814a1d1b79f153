package io.pqtrust.chaincode;

import com.google.protobuf.ByteString;
import io.pqtrust.api.confidential.v1.InvitationKeys;
import io.pqtrust.api.confidential.v1.InvitationKeys.Entry;
import io.pqtrust.api.confidential.v1.VaultQuery;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.pki.chain.Person;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.vault.SignedInvitationKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The keys of the devices that users are inviting. Each write for a user drops that user's expired ones. */
record VaultInvitations(CallerAuthenticator callers) {
    private static final int MAX_PER_USER = 16;
    private static final int MAX_PAYLOAD_BYTES = 4096;
    private static final Pattern UUID = Pattern.compile("[0-9a-f-]{36}");

    /** A withdrawal takes the key's place until both have expired, so that a replay does not bring the key back. */
    ByteString set(Signed signed) {
        var key = SignedInvitationKey.of(signed);
        Person user = Person.of(
                callers.admit(Purpose.INVITATION_KEY, signed, key.content().getCall()));
        String device = key.content().getDeviceId();
        Records.require(UUID.matcher(device).matches(), "a device's id is a UUID in lower case");
        Records.require(
                signed.getPayload().size() <= MAX_PAYLOAD_BYTES,
                "an invitation key may have " + MAX_PAYLOAD_BYTES + " bytes");
        String stateKey = stateKey(user.userId().toString());
        List<Entry> entries = new ArrayList<>(unexpired(callers.transaction().get(stateKey)));
        List<Entry> own = entries.stream()
                .filter(entry -> entry.getUser().equals(user.toString()))
                .toList();
        Optional<Entry> earlier = own.stream()
                .filter(entry -> keyIn(entry).content().getDeviceId().equals(device))
                .findFirst();
        if (key.isWithdrawal()
                ? earlier.filter(entry -> !keyIn(entry).isWithdrawal()).isEmpty()
                : earlier.isPresent()) {
            return ByteString.EMPTY;
        }
        earlier.or(() -> own.size() < MAX_PER_USER ? Optional.empty() : Optional.of(own.get(0)))
                .ifPresent(entries::remove);
        entries.add(Entry.newBuilder().setUser(user.toString()).setKey(signed).build());
        callers.transaction()
                .put(
                        stateKey,
                        InvitationKeys.newBuilder()
                                .addAllEntries(entries)
                                .build()
                                .toByteString());
        return Contract.WRITTEN;
    }

    InvitationKeys list(Signed signed) {
        VaultQuery query = Purpose.VAULT_QUERY.peek(signed, VaultQuery.parser());
        callers.admit(Purpose.VAULT_QUERY, signed, query.getCall());
        List<String> users = query.getUserIdsList();
        Records.require(
                users.size() <= SealedEnvelope.MAX_RECIPIENTS + 1
                        && users.stream().allMatch(user -> UUID.matcher(user).matches()),
                "a query names an owner and up to " + SealedEnvelope.MAX_RECIPIENTS
                        + " readers, by UUIDs in lower case");
        var found = InvitationKeys.newBuilder();
        callers.transaction()
                .getAll(users.stream()
                        .distinct()
                        .map(VaultInvitations::stateKey)
                        .toList())
                .forEach(stored -> found.addAllEntries(unexpired(stored)));
        return found.build();
    }

    private List<Entry> unexpired(Optional<ByteString> stored) {
        return stored.stream()
                .flatMap(
                        bytes -> Records.stored(InvitationKeys.parser(), bytes.toByteArray()).getEntriesList().stream())
                .filter(entry -> !keyIn(entry).isExpired(callers.transaction().time()))
                .toList();
    }

    private static SignedInvitationKey keyIn(Entry entry) {
        return SignedInvitationKey.of(entry.getKey());
    }

    /** Another organisation's CA can copy a user id, so each entry names its own user. */
    private static String stateKey(String userId) {
        return "invitations/" + userId;
    }
}
