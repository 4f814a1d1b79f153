package io.pqtrust.adapter.fabric;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.protobuf.ByteString;
import io.grpc.ChannelCredentials;
import io.grpc.TlsChannelCredentials;
import io.pqtrust.adapter.ledger.LedgerCredentials.Use;
import io.pqtrust.adapter.ledger.LedgerCredentials.Validity;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.crypto.Sha256;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.Certificate;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A snapshot of the adapter's identity and TLS files. */
final class Credentials {
    private final MspFolder msp;
    private final ByteString tlsRoots;

    /** Empty if there is no TLS client certificate. */
    private final List<Certificate> tlsChain;

    private final String tlsKey;

    private Credentials(MspFolder msp, ByteString tlsRoots, List<Certificate> tlsChain, String tlsKey) {
        this.msp = msp;
        this.tlsRoots = tlsRoots;
        this.tlsChain = tlsChain;
        this.tlsKey = tlsKey;
    }

    /** @throws IllegalArgumentException naming the file that cannot be used, and its setting */
    static Credentials read(FabricSettings settings) {
        MspFolder msp = MspFolder.read(settings.mspDir());
        ByteString roots = ByteString.copyFrom(bytes(settings.tlsRoot(), FabricSettings.TLS_ROOT));
        if (settings.tlsClient().isEmpty()) {
            return new Credentials(msp, roots, List.of(), "");
        }
        FabricSettings.TlsClient client = settings.tlsClient().get();
        List<Certificate> chain = chain(client.certificate());
        String key = MspFolder.keyOf(chain.getFirst(), bytes(client.key(), FabricSettings.TLS_KEY))
                .orElseThrow(() -> unusable(
                        client.key(),
                        FabricSettings.TLS_KEY,
                        "it holds no unencrypted key that belongs to " + client.certificate()));
        return new Credentials(msp, roots, chain, key);
    }

    MspFolder msp() {
        return msp;
    }

    ChannelCredentials tls() throws IOException {
        TlsChannelCredentials.Builder tls = TlsChannelCredentials.newBuilder().trustManager(tlsRoots.newInput());
        if (!tlsChain.isEmpty()) {
            tls.keyManager(
                    stream(tlsChain.stream().map(Certificate::pem).collect(Collectors.joining("\n"))), stream(tlsKey));
        }
        return tls.build();
    }

    /** A peer that demands a client certificate delivers blocks only if the signed request has that certificate's hash. */
    Optional<byte[]> tlsCertificateHash() {
        return tlsChain.stream().findFirst().map(certificate -> Sha256.of(certificate.der()));
    }

    Map<Use, Validity> validity() {
        Map<Use, Validity> validity = new EnumMap<>(Use.class);
        validity.put(
                Use.IDENTITY,
                new Validity(
                        FabricSettings.MSP_DIR,
                        msp.certificate().getNotBefore().toInstant(),
                        msp.certificate().getNotAfter().toInstant()));
        if (!tlsChain.isEmpty()) {
            Certificate leaf = tlsChain.getFirst();
            validity.put(Use.TLS, new Validity(FabricSettings.TLS_CERT, leaf.notBefore(), leaf.notAfter()));
        }
        return validity;
    }

    /** The keys need no comparing, since each belongs to its certificate. */
    boolean sameAs(Credentials other) {
        return msp.certificate().equals(other.msp.certificate())
                && tlsRoots.equals(other.tlsRoots)
                && tlsChain.equals(other.tlsChain);
    }

    private static List<Certificate> chain(Path file) {
        try {
            return PkiFile.of(bytes(file, FabricSettings.TLS_CERT)).chain();
        } catch (ProblemException | CryptoException e) {
            RuntimeException cause = e;
            throw unusable(file, FabricSettings.TLS_CERT, "it must hold a certificate: " + cause.getMessage());
        }
    }

    private static byte[] bytes(Path file, String setting) {
        try {
            return PkiFile.bytesOf(file);
        } catch (IOException | ProblemException e) {
            throw unusable(file, setting, e.toString());
        }
    }

    private static InputStream stream(String pem) {
        return new ByteArrayInputStream(pem.getBytes(US_ASCII));
    }

    private static IllegalArgumentException unusable(Path file, String setting, String why) {
        return new IllegalArgumentException("cannot use " + file + " (" + setting + "): " + why);
    }
}
