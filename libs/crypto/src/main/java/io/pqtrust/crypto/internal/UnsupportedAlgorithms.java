package io.pqtrust.crypto.internal;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.UnsupportedAlgorithmException;
import io.pqtrust.crypto.internal.signature.Rsa;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Algorithms that people ask for and cannot have, each with the reason and what to use instead. */
public final class UnsupportedAlgorithms {
    private static final String SIGN = "ML-DSA-65";
    private static final String KEM = "ML-KEM-768";
    private static final String SHA2 = "SHA-256, SHA-384 or SHA-512";
    private static final String DRAFT =
            "it is a draft that differs from the standard, and their keys do not work together";
    private static final String BC = "1.3.6.1.4.1.22554.";
    private static final String IBM = "1.3.6.1.4.1.2.267.";
    private static final String NIST = "2.16.840.1.101.3.4.";
    private static final String PKCS1 = "1.2.840.113549.1.1.";

    /**
     * @param spellings a pattern over folded names
     * @param arcs OIDs, each of which stands for those below it too
     */
    private record Refusal(String name, String spellings, String reason, String instead, List<String> arcs) {
        UnsupportedAlgorithmException exception() {
            return new UnsupportedAlgorithmException(name + " is refused: " + reason + "; use " + instead);
        }
    }

    /** The first match wins. */
    private static final List<Refusal> ALL = List.of(
            refuse(
                    "Dilithium2",
                    "(crystals)?dilithium2.*",
                    DRAFT,
                    "ML-DSA-44",
                    IBM + "7.4.4",
                    IBM + "11.4.4",
                    IBM + "12.4.4"),
            refuse(
                    "Dilithium3",
                    "(crystals)?dilithium3.*",
                    DRAFT,
                    "ML-DSA-65",
                    IBM + "7.6.5",
                    IBM + "11.6.5",
                    IBM + "12.6.5"),
            refuse(
                    "Dilithium5",
                    "(crystals)?dilithium5.*",
                    DRAFT,
                    "ML-DSA-87",
                    IBM + "7.8.7",
                    IBM + "11.8.7",
                    IBM + "12.8.7"),
            refuse(
                    "Dilithium",
                    ".*dilithium.*",
                    DRAFT,
                    "ML-DSA-44, ML-DSA-65 or ML-DSA-87",
                    IBM + "1",
                    IBM + "6",
                    BC + "2.8"),
            refuse("Kyber512", "(crystals)?kyber512.*", DRAFT, "ML-KEM-512", BC + "5.6.1", BC + "5.6.4", IBM + "8.2.2"),
            refuse("Kyber768", "(crystals)?kyber768.*", DRAFT, "ML-KEM-768", BC + "5.6.2", BC + "5.6.5", IBM + "8.3.3"),
            refuse(
                    "Kyber1024",
                    "(crystals)?kyber1024.*",
                    DRAFT,
                    "ML-KEM-1024",
                    BC + "5.6.3",
                    BC + "5.6.6",
                    IBM + "8.4.4"),
            refuse("Kyber", ".*kyber.*", DRAFT, "ML-KEM-512, ML-KEM-768 or ML-KEM-1024"),
            refuse(
                    "SPHINCS+",
                    ".*sphincs.*",
                    DRAFT,
                    "SLH-DSA, such as SLH-DSA-SHA2-128s",
                    BC + "2.1",
                    BC + "2.5",
                    "1.3.9999.6"),
            refuse(
                    "FN-DSA",
                    "fndsa.*",
                    "it is the standard that NIST derives from Falcon, and only Falcon itself, which differs from it, is implemented",
                    "Falcon-512 or Falcon-1024"),
            refuse(
                    "Pre-hash ML-DSA (HashML-DSA)",
                    "(pre)?hashmldsa.*|mldsa\\d+with.*",
                    "RFC 9881 does not allow it in certificates",
                    "plain ML-DSA",
                    range(NIST + "3.", 32, 34)),
            refuse(
                    "Pre-hash SLH-DSA (HashSLH-DSA)",
                    "(pre)?hashslhdsa.*|slhdsa.*with.*",
                    "only the pure form is supported",
                    "plain SLH-DSA",
                    range(NIST + "3.", 35, 46)),
            refuse(
                    "This form of Falcon",
                    "falconpadded.*",
                    "only the current, unpadded encoding is supported",
                    "Falcon-512 or Falcon-1024",
                    "1.3.9999.3.1",
                    "1.3.9999.3.4",
                    "1.3.9999.3.6",
                    "1.3.9999.3.9",
                    "1.3.9999.3.16",
                    "1.3.9999.3.19"),
            refuse(
                    "An early composite",
                    "",
                    DRAFT,
                    "a current one, such as MLDSA65-ECDSA-P256-SHA512",
                    "2.16.840.1.114027.80",
                    "1.3.6.1.4.1.18227.2.1"),
            refuse(
                    "SIKE",
                    "(sike|sidh).*",
                    "Castryck and Decru broke it in 2022, recovering keys on one ordinary computer",
                    KEM,
                    BC + "5.4"),
            refuse(
                    "Rainbow",
                    "rainbow.*",
                    "Beullens broke it in 2022, recovering keys on a laptop",
                    SIGN,
                    BC + "2.9",
                    "1.3.9999.5"),
            refuse(
                    "GeMSS",
                    ".*(gemss|dualmodems).*",
                    "key-recovery attacks took it far below its claimed strength, and NIST dropped it",
                    SIGN),
            refuse(
                    "Picnic",
                    "picnic.*",
                    "attacks weakened its LowMC cipher, and NIST dropped it",
                    "SLH-DSA",
                    BC + "2.6",
                    "1.3.6.1.4.1.311.89.2"),
            refuse("NTRUSign", "ntrusign.*", "its signatures leak the private key", SIGN, "1.3.6.1.4.1.8342.1.1.2"),
            refuse(
                    "NTRUEncrypt",
                    "ntruencrypt.*",
                    "it was superseded by the NTRU of NIST's third round",
                    KEM + " or NTRU-HPS-2048-677",
                    "1.3.6.1.4.1.8342.1.1.1"),
            refuse(
                    "qTESLA",
                    "qtesla.*",
                    "some of its parameter sets were broken, and NIST dropped it",
                    SIGN,
                    BC + "2.4"),
            refuse("NewHope", "newhope.*", "NIST dropped it in favour of what became ML-KEM", KEM, BC + "3.1"),
            refuse("Niederreiter-CFS", "niederreiter.*|cfs", "its proposed parameters are broken", SIGN),
            refuse(
                    "The original McEliece",
                    "mceliece(pkcs|cca2|fujisaki|pointcheval|kobaraimai).*|kobaraimai.*",
                    "Classic McEliece superseded it",
                    KEM + " or Classic-McEliece-460896",
                    "1.3.6.1.4.1.8301.3.1.3.4"),
            refuse(
                    "Classic McEliece from before its ISO standard",
                    "(classic)?mceliece348864.*",
                    "the standard has other OIDs and leaves out the set 348864",
                    "Classic-McEliece-460896",
                    BC + "5.1"),
            refuse(
                    "FrodoKEM from before its ISO standard",
                    "e?frodo(kem)?640.*",
                    "the standard has other OIDs and leaves out the set 640",
                    "FrodoKEM-976-AES",
                    BC + "5.2"),
            refuse(
                    "XMSS from before RFC 9802",
                    "",
                    "its keys have another encoding",
                    "the OIDs of that RFC",
                    BC + "2.2",
                    BC + "2.3",
                    "0.4.0.127.0.15.1.1.13",
                    "0.4.0.127.0.15.1.1.14"),
            refuse(
                    "DSA",
                    "dsa\\d*|.*withdsa|dsawith.*",
                    "FIPS 186-5 withdrew it",
                    SIGN,
                    "1.2.840.10040.4",
                    NIST + "3.1",
                    NIST + "3.2",
                    NIST + "3.3",
                    NIST + "3.4"),
            refuse(
                    "MD5",
                    "md5.*|.*withmd5",
                    "collisions are easy to find, so signatures can be forged",
                    SHA2,
                    PKCS1 + "4",
                    "1.2.840.113549.2.5",
                    "1.3.14.3.2.3"),
            refuse(
                    "MD2 or MD4",
                    "md[24].*",
                    "collisions are easy to find, so signatures can be forged",
                    SHA2,
                    PKCS1 + "2",
                    PKCS1 + "3"),
            refuse(
                    "SHA-1",
                    "sha1(with.*)?|.*withsha1",
                    "collisions have been found, so signatures can be forged",
                    SHA2,
                    PKCS1 + "5",
                    "1.2.840.10045.4.1",
                    "1.3.14.3.2.26",
                    "1.3.14.3.2.29"),
            refuse(
                    "SHA-224",
                    "sha224.*|.*withsha224",
                    "it is too short, and NIST is retiring it",
                    SHA2,
                    PKCS1 + "14",
                    "1.2.840.10045.4.3.1",
                    NIST + "2.4"),
            refuse(
                    "A curve under 256 bits",
                    "(ecdsa)?(p|secp|prime)(160|192|224)([rkv]\\d)?",
                    "it is too weak",
                    "ECDSA-P256",
                    "1.2.840.10045.3.1.1",
                    "1.3.132.0.33"),
            refuse(
                    "secp256k1",
                    "(ecdsa)?secp256k1",
                    "ECDSA is supported on NIST's curves only",
                    "ECDSA-P256",
                    "1.3.132.0.10"),
            refuse(
                    "A brainpool curve on its own",
                    "(ecdsa)?brainpool.*",
                    "it is supported only inside a composite",
                    "ECDSA-P256 or MLDSA65-ECDSA-brainpoolP256r1-SHA512",
                    "1.3.36.3.3.2.8"),
            refuse(
                    "Ed448 on its own",
                    "ed448",
                    "it is supported only inside a composite",
                    "Ed25519 or MLDSA87-Ed448-SHAKE256",
                    "1.3.101.113"),
            refuse(
                    "X25519 or X448 on its own",
                    "x25519|x448|ecdh",
                    "a quantum computer could later open whatever it protects",
                    "X-Wing or " + KEM,
                    "1.3.101.110",
                    "1.3.101.111"));

    private UnsupportedAlgorithms() {}

    /** Why a name that is not in the catalogue cannot be used. */
    public static UnsupportedAlgorithmException ofName(String name) {
        String folded = AlgorithmNames.fold(name);
        if (folded.matches("rsa\\d{3,5}")) {
            int bits = Integer.parseInt(folded.substring("rsa".length()));
            if (bits < Rsa.LEAST_BITS || bits > Rsa.MOST_BITS) {
                return new UnsupportedAlgorithmException(Rsa.refusal(bits));
            }
        }
        for (Refusal refusal : ALL) {
            if (!folded.isEmpty() && folded.matches(refusal.spellings())) {
                return refusal.exception();
            }
        }
        List<Algorithm> nearest = AlgorithmNames.nearest(name, Catalogue.all());
        String advice = nearest.isEmpty()
                ? "the usual choices are " + SIGN + " and " + KEM
                : nearest.stream().map(Algorithm::name).collect(Collectors.joining(", ", "the nearest are ", ""));
        return new UnsupportedAlgorithmException(
                "there is no algorithm '" + AlgorithmNames.echo(name) + "'; " + advice);
    }

    /** Why an OID that is not in the catalogue cannot be used. */
    public static UnsupportedAlgorithmException ofOid(String oid) {
        for (Refusal refusal : ALL) {
            if (refusal.arcs().stream().anyMatch(arc -> oid.equals(arc) || oid.startsWith(arc + "."))) {
                return refusal.exception();
            }
        }
        return new UnsupportedAlgorithmException("the algorithm " + AlgorithmNames.echo(oid) + " is not supported");
    }

    private static Refusal refuse(String name, String spellings, String reason, String instead, String... arcs) {
        return new Refusal(name, spellings, reason, instead, List.of(arcs));
    }

    private static String[] range(String parent, int first, int last) {
        String[] arcs = new String[last - first + 1];
        Arrays.setAll(arcs, i -> parent + (first + i));
        return arcs;
    }
}
