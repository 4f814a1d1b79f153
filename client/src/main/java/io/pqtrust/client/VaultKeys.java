package io.pqtrust.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.pqtrust.api.confidential.v1.VaultEpoch;
import io.pqtrust.api.confidential.v1.VaultEpochOrBuilder;
import io.pqtrust.client.internal.confidential.ContractConnection;
import io.pqtrust.client.internal.confidential.VaultKeyEntries;
import io.pqtrust.client.internal.wallet.WalletEntries;
import io.pqtrust.client.internal.wallet.WalletKeyWrap;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.vault.KeyCopies;
import io.pqtrust.pki.vault.NestedCipher;
import io.pqtrust.pki.vault.VaultId;
import io.pqtrust.pki.x509.Name;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One device's keys to one record. That of the device which made an epoch is kept with the ciphertext, so the two are
 * stored or lost together. A reader's comes in an envelope, and is kept in the wallet's store.
 */
record VaultKeys(Session user, NestedCipher cipher) {
    private static final int VERSION = 1;
    private static final int LOCATOR_BYTES = 16;

    private static final Pattern CONTEXT =
            Pattern.compile("vault (.+)/(\\p{XDigit}{32}) epoch (\\d{1,18}) core \\p{XDigit}{64}");

    /** An epoch's key, who made it and, if that user's status was checked just now, whether they have left. */
    record EpochKey(Secret key, Name owner, Optional<Departure> departure) {
        static EpochKey of(VaultKeyEntries.Entry stored) {
            return new EpochKey(stored.secret(), Name.decode(stored.owner().toByteArray()), Optional.empty());
        }

        static EpochKey from(VerifiedUser owner, Secret key) {
            return new EpochKey(key, owner.subject(), owner.departure());
        }

        VaultKeyEntries.Entry entry() {
            return new VaultKeyEntries.Entry(key, ByteString.copyFrom(owner.der()));
        }
    }

    /**
     * An inbox does not show what an envelope is for, so whoever works through it acknowledges the vault's too. Their
     * keys are kept for the vault, which could not open those envelopes afterwards.
     */
    static void keepIfVaultKey(Session user, SharedKey received) {
        Matcher context = CONTEXT.matcher(received.context());
        if (!context.matches()) {
            return;
        }
        var keys = new VaultKeys(user, new NestedCipher(context.group(1), VaultId.parse(context.group(2))));
        if (keys.cipher.id().belongsTo(received.peer().userId())) {
            keys.store()
                    .put(
                            keys.entryId(Long.parseLong(context.group(3)), received.id()),
                            EpochKey.from(received.peer(), received.key()).entry(),
                            owner -> envelopeTerms(received.context(), owner));
        }
    }

    /** Sends a new key to the readers, and adds them to the epoch. */
    SharedKey send(VaultEpoch.Builder epoch, List<VerifiedUser> readers, boolean forwardSecrecyRequired) {
        SendOptions options = SendOptions.of(context(epoch));
        SharedKey sent = user.send(readers, forwardSecrecyRequired ? options : options.allowingNoForwardSecrecy());
        epoch.setEnvelopeId(sent.id().toString());
        sent.peers()
                .forEach(reader -> epoch.addReadersBuilder()
                        .setUserId(reader.userId().toString())
                        .setIdentity(reader.ref().toId())
                        .setOrganisation(reader.person().organisation()));
        return sent;
    }

    ByteString wrapForOwner(VaultEpoch epoch, Secret key) {
        return new WalletKeyWrap(user.user()).wrap(user.wallet().kem(), terms("vault owner key", epoch), key);
    }

    /** Empty unless this wallet made the epoch. That it unwraps shows that the terms, with the readers, are unaltered. */
    Optional<EpochKey> unwrapAsOwner(VaultEpoch epoch, ByteString wrapped) {
        return new WalletKeyWrap(user.user())
                .unwrap(terms("vault owner key", epoch), wrapped)
                .map(key ->
                        new EpochKey(key, user.wallet().identity().certificate().subject(), Optional.empty()));
    }

    KeyCopies copies(VaultEpoch epoch) {
        return new KeyCopies(Records.hash(terms("vault epoch", epoch)));
    }

    /** Names an epoch in a handover. Only an owner has checked its readers, so the two roles' names differ. */
    ByteString locator(VaultEpoch epoch, boolean owner) {
        return Records.hash(terms(owner ? "vault owned epoch" : "vault read epoch", epoch))
                .substring(0, LOCATOR_BYTES);
    }

    /** Opens the epoch's envelope, keeps its key, and acknowledges it. */
    EpochKey receive(VaultEpoch epoch) {
        SharedKey received;
        try {
            received = user.receive(envelopeOf(epoch));
        } catch (RefusedException e) {
            // Another process may have kept the key meanwhile, and so used the envelope up.
            return kept(epoch).orElseThrow(() -> e);
        }
        ContractConnection.requireConsistent(
                received.context().equals(context(epoch))
                        && cipher.id().belongsTo(received.peer().userId()),
                "a vault record whose key is not its owner's for that epoch");
        EpochKey held = keep(epoch, EpochKey.from(received.peer(), received.key()));
        user.acknowledgeStored(received);
        return held;
    }

    /** Forgets the earlier epochs' keys. A later one stays, since a peer that is behind may show an old epoch. */
    EpochKey keep(VaultEpoch epoch, EpochKey held) {
        String id = entryId(epoch.getNumber());
        store().put(id, held.entry(), owner -> readerTerms(epoch, owner));
        WalletEntries entries = store().entries();
        entries.list(prefix()).keySet().stream()
                .filter(other -> other.compareTo(id) < 0 || other.startsWith(id + "-"))
                .forEach(entries::delete);
        return held;
    }

    Optional<EpochKey> kept(VaultEpoch epoch) {
        return store().read(entryId(epoch.getNumber()), owner -> readerTerms(epoch, owner))
                .map(EpochKey::of)
                .or(() -> store().read(
                                entryId(epoch.getNumber(), envelopeOf(epoch)),
                                owner -> envelopeTerms(context(epoch), owner))
                        .map(entry -> keep(epoch, EpochKey.of(entry))));
    }

    static EnvelopeId envelopeOf(VaultEpoch epoch) {
        return RefusedException.checking(() -> EnvelopeId.parse(epoch.getEnvelopeId()));
    }

    /** The envelope's context. The owner signs it, which is how a reader knows that the content is the owner's. */
    private String context(VaultEpochOrBuilder epoch) {
        return "vault " + cipher.channel() + "/" + cipher.id() + " epoch " + epoch.getNumber() + " core "
                + Records.hex(epoch.getCoreHash());
    }

    private static Transcript envelopeTerms(String context, byte[] owner) {
        return Transcript.of("vault envelope key").add(VERSION).add(context).add(owner);
    }

    private Transcript readerTerms(VaultEpoch epoch, byte[] owner) {
        return terms("vault reader key", epoch).add(owner);
    }

    private Transcript terms(String purpose, VaultEpoch epoch) {
        Transcript terms = Transcript.of(purpose)
                .add(VERSION)
                .add(cipher.channel())
                .add(cipher.id().toString())
                .add(epoch.getNumber())
                .add(epoch.getLayers())
                .add(epoch.getCoreHash().toByteArray())
                .add(epoch.getEnvelopeId())
                .add(epoch.getReadersCount());
        epoch.getReadersList()
                .forEach(reader -> terms.add(reader.getUserId())
                        .add(reader.getOrganisation())
                        .add(reader.getIdentity().getSerial())
                        .add(reader.getIdentity().getIssuerKeyHash().toByteArray()));
        return terms;
    }

    private VaultKeyEntries store() {
        return new VaultKeyEntries(user.user());
    }

    /** The channel's name comes from ledger-adapter, so it is not trusted as part of an id. */
    private String prefix() {
        return cipher.id() + "-" + Sha256.hex(cipher.channel().getBytes(UTF_8)).substring(0, 16) + "/";
    }

    private String entryId(long epoch) {
        return prefix() + HexFormat.of().toHexDigits(epoch);
    }

    private String entryId(long epoch, EnvelopeId envelope) {
        return entryId(epoch) + "-" + envelope;
    }
}
