package io.pqtrust.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.pqtrust.api.Json;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.confidential.v1.VaultEpoch;
import io.pqtrust.api.confidential.v1.VaultEpochOrBuilder;
import io.pqtrust.client.internal.FileFailures;
import io.pqtrust.client.internal.FileModes;
import io.pqtrust.client.internal.confidential.ContractConnection;
import io.pqtrust.client.internal.wallet.WalletErrors;
import io.pqtrust.client.internal.wallet.WalletKeyWrap;
import io.pqtrust.client.wallet.v1.VaultKeyFile;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.vault.NestedCipher;
import io.pqtrust.pki.vault.VaultId;
import io.pqtrust.pki.x509.Name;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One user's keys to one record. The owner's is kept with the ciphertext, so a wallet is all that an owner needs, and
 * the two are stored or lost together. A reader's comes in an envelope, and is kept beside the wallet.
 */
record VaultKeys(Session user, NestedCipher cipher) {
    private static final int VERSION = 1;

    private static final Pattern CONTEXT =
            Pattern.compile("vault (.+)/(\\p{XDigit}{32}) epoch (\\d{1,18}) core \\p{XDigit}{64}");

    /** An epoch's key, who made it and, if its envelope was opened just now, whether that user has left. */
    record EpochKey(Secret key, Name owner, Optional<Departure> departure) {
        EpochKey(Secret key, Name owner) {
            this(key, owner, Optional.empty());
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
            keys.write(
                    keys.file(Long.parseLong(context.group(3)), received.id()),
                    owner -> envelopeTerms(received.context(), owner),
                    new EpochKey(received.key(), received.peer().subject()));
        }
    }

    /** Sends a new key to the readers, if there are any, and adds them to the epoch. */
    Secret share(VaultEpoch.Builder epoch, List<VerifiedUser> readers, boolean forwardSecrecyRequired) {
        if (readers.isEmpty()) {
            return Secret.random();
        }
        SendOptions options = SendOptions.of(context(epoch));
        SharedKey sent = user.send(readers, forwardSecrecyRequired ? options : options.allowingNoForwardSecrecy());
        epoch.setEnvelopeId(sent.id().toString());
        sent.peers()
                .forEach(reader -> epoch.addReadersBuilder()
                        .setUserId(reader.userId().toString())
                        .setIdentity(reader.ref().toId())
                        .setOrganisation(reader.person().organisation()));
        return sent.key();
    }

    ByteString wrapForOwner(VaultEpoch epoch, Secret key) {
        return wrap().wrap(user.wallet().kem(), terms("vault owner key", epoch), key);
    }

    /** That it unwraps also shows that the epoch's terms, with its readers, are the owner's own. */
    EpochKey owners(VaultEpoch epoch, ByteString wrapped) {
        Secret key = wrap().unwrap(terms("vault owner key", epoch), wrapped)
                .orElseThrow(() -> new RefusedException(
                        ProblemCode.ALTERED_FILE,
                        "the key of vault record " + cipher.id() + " does not open with the " + user.wallet()
                                + ": the record was altered, or is under a KEM key that this wallet lacks. If that key is lost, the"
                                + " record can only be deleted, though its readers can still read it"));
        return new EpochKey(key, user.wallet().identity().certificate().subject());
    }

    EpochKey readers(VaultEpoch epoch) {
        return stored(epoch).orElseGet(() -> {
            try {
                return receive(epoch);
            } catch (RefusedException e) {
                // Another process may have stored the key meanwhile, and so used the envelope up.
                return stored(epoch)
                        .orElseThrow(() -> e.is(ProblemCode.ENVELOPE_EXPIRED)
                                        || e.is(ProblemCode.PREKEY_DELETED)
                                        || e.is(ProblemCode.NOT_A_PARTY)
                                ? new RefusedException(
                                        e.code(),
                                        e.getMessage() + "; ask the owner to rotate " + cipher.id()
                                                + ", which sends a new key",
                                        e)
                                : e);
            }
        });
    }

    private EpochKey receive(VaultEpoch epoch) {
        SharedKey received = user.receive(envelopeOf(epoch));
        ContractConnection.requireConsistent(
                received.context().equals(context(epoch))
                        && cipher.id().belongsTo(received.peer().userId()),
                "a vault record whose key is not its owner's for that epoch");
        var held = new EpochKey(
                received.key(), received.peer().subject(), received.peer().departure());
        store(epoch, held);
        user.acknowledgeStored(received);
        return held;
    }

    private void store(VaultEpoch epoch, EpochKey held) {
        write(file(epoch), owner -> readerTerms(epoch, owner), held);
        try {
            forgetBefore(epoch);
        } catch (IOException e) {
            throw WalletErrors.unwritable(file(epoch), e);
        }
    }

    private void write(Path file, Function<byte[], Transcript> terms, EpochKey held) {
        byte[] owner = held.owner().der();
        VaultKeyFile content = VaultKeyFile.newBuilder()
                .setVersion(VERSION)
                .setOwner(ByteString.copyFrom(owner))
                .setWrappedKey(wrap().wrap(user.wallet().kem(), terms.apply(owner), held.key()))
                .build();
        try {
            FileModes.createDirectories(directory());
            PrivateFile.replace(file, Json.print(content));
        } catch (IOException e) {
            throw WalletErrors.unwritable(file, e);
        }
    }

    /** A later key stays: a peer that is behind may show an old epoch, and the later envelope is used up. */
    private void forgetBefore(VaultEpoch epoch) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory(), "*.key")) {
            for (Path file : files) {
                if (file.compareTo(file(epoch)) < 0) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }

    private Optional<EpochKey> stored(VaultEpoch epoch) {
        return read(file(epoch), owner -> readerTerms(epoch, owner)).or(() -> {
            Optional<EpochKey> kept =
                    read(file(epoch.getNumber(), envelopeOf(epoch)), owner -> envelopeTerms(context(epoch), owner));
            kept.ifPresent(held -> store(epoch, held));
            return kept;
        });
    }

    private Optional<EpochKey> read(Path file, Function<byte[], Transcript> terms) {
        var content = VaultKeyFile.newBuilder();
        try {
            Json.merge(Files.readAllBytes(file), content, Json.Unknown.SKIP);
        } catch (NoSuchFileException | ProblemException absentOrDamaged) {
            return Optional.empty();
        } catch (IOException e) {
            throw new WalletException(
                    WalletException.Reason.UNREADABLE, "cannot read " + file + ": " + FileFailures.reason(e), e);
        }
        WalletErrors.requireKnown(file, content.getVersion(), VERSION);
        byte[] owner = content.getOwner().toByteArray();
        return wrap().unwrap(terms.apply(owner), content.getWrappedKey())
                .map(key -> new EpochKey(key, Name.decode(owner)));
    }

    /** The envelope's context. The owner signs it, which is how a reader knows that the content is the owner's. */
    private String context(VaultEpochOrBuilder epoch) {
        return "vault " + cipher.channel() + "/" + cipher.id() + " epoch " + epoch.getNumber() + " core "
                + Records.hex(epoch.getCoreHash());
    }

    private static EnvelopeId envelopeOf(VaultEpoch epoch) {
        return RefusedException.checking(() -> EnvelopeId.parse(epoch.getEnvelopeId()));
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

    private WalletKeyWrap wrap() {
        return new WalletKeyWrap(user.user());
    }

    /** The channel's name comes from ledger-adapter, so it is not trusted as part of a path. */
    private Path directory() {
        return user.wallet()
                .path()
                .resolveSibling(user.wallet().name() + ".vault")
                .resolve(cipher.id() + "-"
                        + Sha256.hex(cipher.channel().getBytes(UTF_8)).substring(0, 16));
    }

    /** Sorts before the epoch's own file, and so goes once that is written. */
    private Path file(long epoch, EnvelopeId envelope) {
        return directory().resolve(HexFormat.of().toHexDigits(epoch) + "-" + envelope + ".key");
    }

    private Path file(VaultEpoch epoch) {
        return directory().resolve(HexFormat.of().toHexDigits(epoch.getNumber()) + ".key");
    }
}
