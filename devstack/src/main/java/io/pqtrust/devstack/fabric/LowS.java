package io.pqtrust.devstack.fabric;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.x509.Certificate;
import org.bouncycastle.asn1.x9.ECNamedCurveTable;
import org.bouncycastle.crypto.signers.StandardDSAEncoding;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;
import org.bouncycastle.util.io.pem.PemWriter;

/**
 * ECDSA signatures (r, s) and (r, n - s) are both valid, and Fabric rewrites certificates to the lower s as it reads
 * them. Built with a recent Go, 2.3 then fails with "unknown authority", so it must never meet a high one.
 */
final class LowS {
    private static final BigInteger ORDER = ECNamedCurveTable.getByName("P-256").getN();

    private LowS() {}

    static void rewriteCertificatesUnder(Path dir) throws IOException {
        try (Stream<Path> tree = Files.walk(dir)) {
            for (Path file : tree.filter(LowS::isCertificate).toList()) {
                rewrite(file);
            }
        }
    }

    private static boolean isCertificate(Path file) {
        return file.toString().endsWith("-cert.pem") || file.toString().endsWith(".crt");
    }

    private static void rewrite(Path file) throws IOException {
        Certificate certificate;
        try (Reader text = Files.newBufferedReader(file);
                PemReader pem = new PemReader(text)) {
            certificate = Certificate.getInstance(pem.readPemObject().getContent());
        }
        BigInteger[] rs = StandardDSAEncoding.INSTANCE.decode(
                ORDER, certificate.getSignature().getOctets());
        byte[] signature = StandardDSAEncoding.INSTANCE.encode(ORDER, rs[0], rs[1].min(ORDER.subtract(rs[1])));
        DERSequence lowered = new DERSequence(new ASN1Encodable[] {
            certificate.getTBSCertificate(), certificate.getSignatureAlgorithm(), new DERBitString(signature)
        });
        try (Writer text = Files.newBufferedWriter(file);
                PemWriter pem = new PemWriter(text)) {
            pem.writeObject(new PemObject("CERTIFICATE", lowered.getEncoded()));
        }
    }
}
