package io.pqtrust.pki.x509;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.bouncycastle.asn1.ASN1IA5String;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.operator.DefaultAlgorithmNameFinder;
import org.jspecify.annotations.Nullable;

/** What a certificate states or a request asks for, beyond its subject and key, in words for people. */
public record X509Details(
        String signatureAlgorithm,
        List<String> alternativeNames,
        List<String> keyUsage,
        List<String> extendedKeyUsage) {
    private static final List<String> USAGES = List.of(
            "digitalSignature",
            "nonRepudiation",
            "keyEncipherment",
            "dataEncipherment",
            "keyAgreement",
            "keyCertSign",
            "cRLSign",
            "encipherOnly",
            "decipherOnly");

    public static X509Details of(Certificate certificate) {
        return Der.reading("certificate", () -> of(certificate.signatureAlgorithm(), certificate.extensions()));
    }

    public static X509Details of(CertificateRequest request) {
        return Der.reading("request", () -> of(request.signatureAlgorithm(), request.requestedExtensions()));
    }

    private static X509Details of(AlgorithmIdentifier signature, @Nullable Extensions extensions) {

        KeyUsage usage = KeyUsage.fromExtensions(extensions);

        return new X509Details(
                algorithmName(signature),
                ExtensionValues.altNames(extensions).stream()
                        .map(X509Details::text)
                        .toList(),
                IntStream.range(0, USAGES.size())
                        // Bouncy Castle numbers the bits of each byte from the right, and X.509 from the left.
                        .filter(bit -> usage != null && usage.hasUsages(1 << (bit ^ 7)))
                        .mapToObj(USAGES::get)
                        .toList(),
                ExtensionValues.purposes(extensions).stream()
                        .map(KeyPurpose::toString)
                        .toList());
    }

    /** A classical signature's identifier names a digest, not a key, and so is no row of the catalogue. */
    static String algorithmName(AlgorithmIdentifier signature) {
        List<Algorithm> rows = Catalogue.all().stream()
                .filter(algorithm ->
                        algorithm.oid().equals(signature.getAlgorithm().getId()))
                .toList();
        return rows.size() == 1 ? rows.get(0).name() : new DefaultAlgorithmNameFinder().getAlgorithmName(signature);
    }

    static String text(GeneralName name) {
        return switch (name.getTagNo()) {
            case GeneralName.dNSName -> "DNS:" + string(name);
            case GeneralName.rfc822Name -> "email:" + string(name);
            case GeneralName.uniformResourceIdentifier -> "URI:" + string(name);
            case GeneralName.directoryName ->
                Name.of(X500Name.getInstance(name.getName())).toString();
            case GeneralName.iPAddress ->
                "IP:" + address(ASN1OctetString.getInstance(name.getName()).getOctets());
            default ->
                UserIds.read(name)
                        .map(id -> "user:" + id)
                        .or(() -> PrincipalNames.read(name).map(principal -> "UPN:" + principal))
                        .orElseGet(() -> "other:" + HexFormat.of().formatHex(Der.of(name)));
        };
    }

    /** It should be ASCII, but OpenSSL copies in whatever UTF-8 it is given. */
    private static String string(GeneralName name) {
        return new String(ASN1IA5String.getInstance(name.getName()).getOctets(), UTF_8);
    }

    private static String address(byte[] octets) {
        try {
            return InetAddress.getByAddress(octets).getHostAddress();
        } catch (UnknownHostException e) {
            return HexFormat.of().formatHex(octets);
        }
    }
}
