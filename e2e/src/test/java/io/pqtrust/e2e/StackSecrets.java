package io.pqtrust.e2e;

import static io.pqtrust.client.Service.CA;
import static io.pqtrust.client.Service.KEX;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.EnvelopeEntry;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.client.Service;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.client.wallet.Wallets;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Secret;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.crypto.Transcript;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.x509.Certificate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Base64;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.crypto.params.MLDSAPrivateKeyParameters;
import org.bouncycastle.crypto.params.MLKEMPrivateKeyParameters;
import org.bouncycastle.crypto.util.PrivateKeyFactory;

/** Gathers every secret of a stack and its users, as someone who holds all the master keys and wallets can. */
final class StackSecrets {
    static final String CUSTODY_PASSWORD = "the password of keys in custody";

    private final Stack stack;
    private final Map<String, byte[]> secrets = new TreeMap<>();

    private StackSecrets(Stack stack) {
        this.stack = stack;
    }

    static Map<String, byte[]> of(Stack stack, Wallets wallets) throws Exception {
        var gathered = new StackSecrets(stack);
        gathered.addSettings();
        gathered.addIssuers();
        gathered.secrets.put("custody password", CUSTODY_PASSWORD.getBytes(UTF_8));
        gathered.addTokens();
        gathered.addUsers(wallets);
        if (stack.isOnFabric()) {
            gathered.addFabricKeys();
        }
        return gathered.secrets;
    }

    private void addSettings() throws Exception {
        for (Path file : StackOutputs.files(stack.dir().resolve("secrets"), "admin-token|.*\\.database-password")) {
            String hex = Files.readString(file).strip();
            // The text is one of the forms of its bytes, but may be encoded in its turn.
            secrets.put(file.getFileName().toString(), hex.getBytes(UTF_8));
            secrets.put(file.getFileName() + ", decoded", HexFormat.of().parseHex(hex));
        }
        for (Service service : Service.values()) {
            secrets.put(service + " master key", masterKey(service).reveal());
            secrets.put(
                    service + " master key, as text",
                    Base64.getEncoder().encode(masterKey(service).reveal()));
            secrets.put(service + " data key", dataKey(service).reveal());
        }
        addKey(
                "governance key",
                PrivateKey.decode(Secret.of(pkcs8(stack.dir().resolve("secrets/governance-key.pem")))));
    }

    private void addIssuers() throws Exception {
        for (Map<String, ByteString> row : Tables.rows(
                stack.database(CA),
                "SELECT k.issuer || CASE generation WHEN 1 THEN '' ELSE ' G' || generation END AS name, der, handle FROM issuer_keys k JOIN certificates USING (serial)")) {
            String name = row.get("name").toStringUtf8();
            PublicKey certified =
                    Certificate.decode(row.get("der").toByteArray()).publicKey();
            PrivateKey key = PrivateKey.decode(
                    unseal(dataKey(CA), "issuer key " + HexFormat.of().formatHex(certified.hash()), row.get("handle")));
            assertThat(key.publicKey()).isEqualTo(certified);
            addKey("issuer " + name, key);
        }
    }

    /** No service keeps a user's token, so these are the ones that the tests asked the stack for. */
    private void addTokens() {
        for (String token : stack.userTokens()) {
            String name = "token " + Sha256.hex(token.getBytes(UTF_8));
            secrets.put(name, token.getBytes(UTF_8));
            secrets.put(name + ", decoded", Base64.getUrlDecoder().decode(token.substring("pqu_".length())));
        }
    }

    private void addUsers(Wallets wallets) throws Exception {
        List<UnlockedWallet> users = StackOutputs.files(wallets.directory(), ".*\\.json").stream()
                .map(file -> wallets.unlock(file.getFileName().toString().replaceFirst("\\.json$", "")))
                .toList();
        Map<String, UnlockedWallet> bySerial = new HashMap<>();
        for (UnlockedWallet user : users) {
            addKey(user.wallet().name() + " identity", user.identityKey());
            addKey(user.wallet().name() + " KEM", user.kemKey());
            bySerial.put(user.wallet().identity().serial().toString(), user);
            bySerial.put(user.wallet().kem().serial().toString(), user);
        }
        for (Map<String, ByteString> row : Tables.rows(stack.database(KEX), "SELECT signed FROM envelopes")) {
            addEnvelope(
                    SealedEnvelope.of(
                            Records.stored(Signed.parser(), row.get("signed").toByteArray())),
                    bySerial);
        }
    }

    /** An entry is passed over if its parties' certificates are no wallet's current ones, and its key if its prekey is gone. */
    private void addEnvelope(SealedEnvelope envelope, Map<String, UnlockedWallet> users) throws Exception {
        UnlockedWallet sender = users.get(envelope.sender().serial().toString());
        for (EnvelopeEntry entry : envelope.content().getEntriesList()) {
            UnlockedWallet recipient = users.get(entry.getRecipient().getSerial());
            if (sender == null || recipient == null) {
                continue;
            }
            String name = envelope.id() + " for " + recipient.wallet().name();
            secrets.put(
                    "KEM secret of " + name,
                    recipient
                            .kemKey()
                            .decapsulate(entry.getKemCiphertext().toByteArray())
                            .reveal());
            Map<PrekeyId, PrivateKey> prekeys = StoredPrekeys.of(recipient);
            Optional<PrivateKey> prekey = PrekeyId.in(entry).map(prekeys::get);
            if (prekey.isPresent()) {
                addKey("prekey of " + name, prekey.get());
            }
            if (prekey.isPresent() || PrekeyId.in(entry).isEmpty()) {
                Secret key = envelope.open(
                        setting(CA, "PQTRUST_CONSORTIUM"),
                        sender.wallet().identity().certificate(),
                        recipient.wallet().kem().certificate(),
                        recipient.kemKey(),
                        id -> prekey);
                secrets.put("key of " + envelope.id(), key.reveal());
            }
        }
    }

    private void addFabricKeys() throws IOException {
        List<Path> files = StackOutputs.files(stack.dir().resolve("fabric/material"), ".*_sk|.*\\.key");
        assertThat(files).isNotEmpty();
        for (Path file : files) {
            ECPrivateKey key = ECPrivateKey.getInstance(
                    PrivateKeyInfo.getInstance(pkcs8(file)).parsePrivateKey());
            secrets.put(stack.dir().relativize(file).toString(), key.getKey().toByteArray());
        }
    }

    /** An expanded key also holds public values, so only its private parts are taken (FIPS 203 and 204). */
    private void addKey(String name, PrivateKey key) throws IOException {
        if (!EnumSet.of(Algorithm.Family.ML_DSA, Algorithm.Family.ML_KEM)
                .contains(key.algorithm().family())) {
            addSamples(name, key);
            return;
        }
        switch (PrivateKeyFactory.createKey(key.encoded().reveal())) {
            case MLDSAPrivateKeyParameters dsa -> {
                secrets.put(name + " seed", dsa.getSeed());
                secrets.put(name + " expanded K", dsa.getK());
                secrets.put(name + " expanded s1", Arrays.copyOf(dsa.getS1(), 64));
                secrets.put(name + " expanded s2", Arrays.copyOf(dsa.getS2(), 64));
            }
            case MLKEMPrivateKeyParameters kem -> {
                secrets.put(name + " seed", kem.getSeed());
                secrets.put(name + " expanded s", Arrays.copyOf(kem.getS(), 64));
            }
            default -> throw new AssertionError("the search does not know the private parts of an " + key);
        }
    }

    /** Of any other key, the first, middle and last pieces that are not public, and too varied to occur by chance. */
    private void addSamples(String name, PrivateKey key) {
        byte[] content = PrivateKeyInfo.getInstance(key.encoded().reveal())
                .getPrivateKey()
                .getOctets();
        PublicKey publicKey = key.publicKey();
        String known = Stream.concat(Stream.of(publicKey.primary()), publicKey.alternative().stream())
                .map(half -> new String(half.encoded(), ISO_8859_1))
                .collect(Collectors.joining());
        List<byte[]> pieces = IntStream.range(0, Math.min(content.length, 4096) / 16)
                .mapToObj(at -> new String(content, at * 16, 16, ISO_8859_1))
                .filter(piece -> piece.chars().distinct().count() >= 8)
                // A private key holds its public half and its OIDs too, and a piece may straddle them.
                .filter(piece ->
                        IntStream.rangeClosed(0, 10).noneMatch(at -> known.contains(piece.substring(at, at + 6))))
                .map(piece -> piece.getBytes(ISO_8859_1))
                .toList();
        assertThat(pieces).as("private pieces of the %s", key).isNotEmpty();
        IntStream.of(0, pieces.size() / 2, pieces.size() - 1)
                .forEach(at -> secrets.put(name + " piece " + at, pieces.get(at)));
    }

    private Secret masterKey(Service service) {
        return Secret.of(Base64.getDecoder().decode(setting(service, "PQTRUST_MASTER_KEY")));
    }

    private Secret dataKey(Service service) throws GeneralSecurityException {
        return unseal(
                masterKey(service),
                "data key",
                Tables.rows(stack.database(service), "SELECT data_key AS sealed FROM kit.master_keys")
                        .getFirst()
                        .get("sealed"));
    }

    private String setting(Service service, String variable) {
        return stack.running().serviceEnvironment(service.toString()).get(variable);
    }

    /** Reads the stored format without the services' code: a version, 24 bytes of salt, and AES-GCM. */
    private static Secret unseal(Secret key, String context, ByteString box) throws GeneralSecurityException {
        Secret own = key.derive(Transcript.of("sealed value")
                .add(box.byteAt(0))
                .add(context)
                .add(box.substring(1, 25).toByteArray()));
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(
                Cipher.DECRYPT_MODE, new SecretKeySpec(own.reveal(), "AES"), new GCMParameterSpec(128, new byte[12]));
        return Secret.of(cipher.doFinal(box.substring(25).toByteArray()));
    }

    private static byte[] pkcs8(Path pem) throws IOException {
        return PkiFile.of(Files.readAllBytes(pem)).labelled("PRIVATE KEY").getFirst();
    }
}
