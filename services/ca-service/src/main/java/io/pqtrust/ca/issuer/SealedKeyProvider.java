package io.pqtrust.ca.issuer;

import com.google.protobuf.ByteString;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.crypto.Signer;
import io.pqtrust.kit.sealing.SealedColumn;
import io.pqtrust.kit.sealing.Sealer;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateRequest;
import java.util.HexFormat;
import org.springframework.context.annotation.Bean;
import org.springframework.stereotype.Component;

/** Keeps a key in its own handle, sealed under the master key. */
@Component
final class SealedKeyProvider implements KeyProvider {
    private final Sealer sealer;

    SealedKeyProvider(Sealer sealer) {
        this.sealer = sealer;
    }

    @Override
    public GeneratedKey generate(Algorithm algorithm) {
        PrivateKey key = PrivateKey.generate(algorithm);
        return new GeneratedKey(key, ByteString.copyFrom(sealer.seal(context(key.publicKey()), key.encoded())));
    }

    @Override
    public Signer open(PublicKey key, ByteString handle) {
        return PrivateKey.decode(sealer.open(context(key), handle.toByteArray()));
    }

    @Bean
    static SealedColumn sealedIssuerKeys() {
        return certified("issuer_keys");
    }

    @Bean
    static SealedColumn sealedReceiptKeys() {
        return certified("receipt_keys");
    }

    @Bean
    static SealedColumn sealedWaitingKeys() {
        return new SealedColumn(
                "issuers",
                "name",
                "waiting_handle",
                "waiting_request",
                (row, index) ->
                        context(CertificateRequest.decode(row.getBytes(1)).publicKey()));
    }

    private static SealedColumn certified(String table) {
        return new SealedColumn(
                table,
                "serial",
                "handle",
                "(SELECT der FROM certificates c WHERE c.serial = " + table + ".serial)",
                (row, index) -> context(Certificate.decode(row.getBytes(1)).publicKey()));
    }

    private static String context(PublicKey key) {
        return "issuer key " + HexFormat.of().formatHex(key.hash());
    }
}
