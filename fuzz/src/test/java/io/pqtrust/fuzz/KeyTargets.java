package io.pqtrust.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Secret;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;

/** Keys, signatures and ciphertexts of each family. Classic McEliece is left out, since one key takes seconds to load. */
final class KeyTargets {
    private static final byte[] MESSAGE = {1, 2, 3};

    private KeyTargets() {}

    static List<Target> all() throws IOException {
        List<byte[]> publicSeeds = new ArrayList<>();
        List<byte[]> privateSeeds = new ArrayList<>();
        for (Algorithm.Family family : EnumSet.complementOf(
                EnumSet.of(Algorithm.Family.CLASSIC_MCELIECE, Algorithm.Family.XMSS, Algorithm.Family.LMS))) {
            PrivateKey key = PrivateKey.generate(quickest(family));
            boolean signs = key.algorithm().kind() == Algorithm.Kind.SIGNATURE;
            publicSeeds.add(
                    signs
                            ? Fields.of(
                                    key.publicKey().encoded(),
                                    key.sign(MESSAGE),
                                    key.signatureIdentifier().getEncoded())
                            : Fields.of(key.publicKey().encoded()));
            privateSeeds.add(Fields.of(
                    key.encoded().reveal(),
                    signs ? new byte[0] : key.publicKey().encapsulate().ciphertext()));
        }
        // These are never signed with, so the keys and signatures have only the right form.
        publicSeeds.add(stateful(Algorithm.Family.XMSS, "00000001" + "11".repeat(64), "00".repeat(2500)));
        publicSeeds.add(stateful(
                Algorithm.Family.LMS,
                "000000010000000500000004" + "11".repeat(48),
                "000000000000000000000004" + "22".repeat(35 * 32) + "00000005" + "33".repeat(5 * 32)));
        List<Class<? extends Exception>> refusals = List.of(CryptoException.class);
        return List.of(
                new Target("public-key", publicSeeds, refusals, input -> publicKey(Fields.in(input))),
                new Target("private-key", privateSeeds, refusals, input -> privateKey(Fields.in(input))));
    }

    private static void publicKey(Fields input) {
        PublicKey key = PublicKey.decode(input.get(0));
        if (key.algorithm().kind() == Algorithm.Kind.KEM) {
            assertThat(key.encapsulate().ciphertext()).hasSize(key.algorithm().outputBytes());
            return;
        }
        key.verifies(MESSAGE, input.get(1));
        identifier(input.get(2)).ifPresent(named -> key.verifies(named, MESSAGE, input.get(1)));
    }

    /** A key that signs must sign well. SLH-DSA takes its bytes as they are, since checking them costs as much as making a key. */
    private static void privateKey(Fields input) {
        PrivateKey key = PrivateKey.decode(Secret.of(input.get(0)));
        if (key.algorithm().kind() == Algorithm.Kind.KEM) {
            key.decapsulate(input.get(1));
        } else if (key.algorithm().family() != Algorithm.Family.SLH_DSA) {
            assertThat(key.publicKey().verifies(MESSAGE, key.sign(MESSAGE)))
                    .as("%s signs well", key)
                    .isTrue();
        }
    }

    private static Optional<AlgorithmIdentifier> identifier(byte[] der) {
        try {
            return Optional.ofNullable(AlgorithmIdentifier.getInstance(der));
        } catch (RuntimeException notOne) {
            return Optional.empty();
        }
    }

    private static Algorithm quickest(Algorithm.Family family) {
        return switch (family) {
            case SLH_DSA -> Catalogue.named("SLH-DSA-SHA2-128f");
            default ->
                Catalogue.all().stream()
                        .filter(row -> row.family() == family)
                        .min(Comparator.comparingInt(Algorithm::publicKeyBytes))
                        .orElseThrow();
        };
    }

    private static byte[] stateful(Algorithm.Family family, String key, String signature) throws IOException {
        String oid = Catalogue.all().stream()
                .filter(row -> row.family() == family)
                .findFirst()
                .orElseThrow()
                .oid();
        var info = new SubjectPublicKeyInfo(
                new AlgorithmIdentifier(new ASN1ObjectIdentifier(oid)),
                HexFormat.of().parseHex(key));
        return Fields.of(info.getEncoded(), HexFormat.of().parseHex(signature));
    }
}
