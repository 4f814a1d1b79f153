package io.pqtrust.crypto;

import io.pqtrust.crypto.Algorithm.Family;
import io.pqtrust.crypto.Algorithm.Sizes;
import io.pqtrust.crypto.internal.kem.Bike;
import io.pqtrust.crypto.internal.kem.Frodo;
import io.pqtrust.crypto.internal.kem.Hqc;
import io.pqtrust.crypto.internal.kem.McEliece;
import io.pqtrust.crypto.internal.kem.Ntru;
import io.pqtrust.crypto.internal.kem.NtruLPrime;
import io.pqtrust.crypto.internal.kem.Saber;
import io.pqtrust.crypto.internal.kem.StreamlinedNtruPrime;
import io.pqtrust.crypto.internal.signature.Falcon;
import io.pqtrust.crypto.internal.signature.Mayo;
import java.util.List;
import org.bouncycastle.crypto.params.CMCEParameters;
import org.bouncycastle.crypto.params.FrodoKEMParameters;
import org.bouncycastle.pqc.crypto.falcon.FalconParameters;
import org.bouncycastle.pqc.crypto.hqc.HQCParameters;
import org.bouncycastle.pqc.crypto.mayo.MayoParameters;
import org.bouncycastle.pqc.crypto.ntru.NTRUParameters;
import org.bouncycastle.pqc.crypto.ntruprime.NTRULPRimeParameters;
import org.bouncycastle.pqc.crypto.ntruprime.SNTRUPrimeParameters;
import org.bouncycastle.pqc.crypto.saber.SABERParameters;
import org.bouncycastle.pqc.legacy.bike.BIKEParameters;
import org.bouncycastle.pqc.math.ntru.parameters.NTRUHPS2048509;
import org.bouncycastle.pqc.math.ntru.parameters.NTRUHPS2048677;
import org.bouncycastle.pqc.math.ntru.parameters.NTRUHPS40961229;
import org.bouncycastle.pqc.math.ntru.parameters.NTRUHPS4096821;
import org.bouncycastle.pqc.math.ntru.parameters.NTRUHRSS1373;
import org.bouncycastle.pqc.math.ntru.parameters.NTRUHRSS701;

/** The rows that no NIST standard defines. Only FrodoKEM and Classic McEliece have OIDs from a standards body. */
final class ExperimentalAlgorithms {
    private static final String OPEN_QUANTUM_SAFE = "1.3.9999.";
    private static final String BOUNCY_CASTLE = "1.3.6.1.4.1.22554.5.";
    private static final String ISO = "1.0.18033.2.2.";

    private ExperimentalAlgorithms() {}

    static List<Algorithm> signatures() {
        return List.of(
                falcon("512", "3.11", 1, 897, 752, FalconParameters.falcon_512),
                falcon("1024", "3.14", 5, 1793, 1462, FalconParameters.falcon_1024),
                mayo(1, 1, 1420, 454, MayoParameters.mayo1),
                mayo(2, 1, 4912, 186, MayoParameters.mayo2),
                mayo(3, 3, 2986, 681, MayoParameters.mayo3),
                mayo(5, 5, 5554, 964, MayoParameters.mayo5));
    }

    static List<Algorithm> kems() {
        return List.of(
                hqc(128, 1, 1, 2241, 4433, HQCParameters.hqc128),
                hqc(192, 2, 3, 4514, 8978, HQCParameters.hqc192),
                hqc(256, 3, 5, 7237, 14421, HQCParameters.hqc256),
                bike(1, 1, 1541, 1573, BIKEParameters.bike128),
                bike(2, 3, 3083, 3115, BIKEParameters.bike192),
                bike(3, 5, 5122, 5154, BIKEParameters.bike256),
                frodo("FrodoKEM-976-SHAKE", 1, 3, 15632, 15792, FrodoKEMParameters.frodokem976shake),
                frodo("FrodoKEM-1344-SHAKE", 2, 5, 21520, 21696, FrodoKEMParameters.frodokem1344shake),
                frodo("eFrodoKEM-976-SHAKE", 3, 3, 15632, 15744, FrodoKEMParameters.efrodokem976shake),
                frodo("eFrodoKEM-1344-SHAKE", 4, 5, 21520, 21632, FrodoKEMParameters.efrodokem1344shake),
                frodo("FrodoKEM-976-AES", 5, 3, 15632, 15792, FrodoKEMParameters.frodokem976aes),
                frodo("FrodoKEM-1344-AES", 6, 5, 21520, 21696, FrodoKEMParameters.frodokem1344aes),
                frodo("eFrodoKEM-976-AES", 7, 3, 15632, 15744, FrodoKEMParameters.efrodokem976aes),
                frodo("eFrodoKEM-1344-AES", 8, 5, 21520, 21632, FrodoKEMParameters.efrodokem1344aes),
                ntru("HPS-2048-509", 1, 1, 699, new Ntru(NTRUParameters.ntruhps2048509, new NTRUHPS2048509())),
                ntru("HPS-2048-677", 2, 3, 930, new Ntru(NTRUParameters.ntruhps2048677, new NTRUHPS2048677())),
                ntru("HPS-4096-821", 3, 5, 1230, new Ntru(NTRUParameters.ntruhps4096821, new NTRUHPS4096821())),
                ntru("HPS-4096-1229", 5, 5, 1842, new Ntru(NTRUParameters.ntruhps40961229, new NTRUHPS40961229())),
                ntru("HRSS-701", 4, 3, 1138, new Ntru(NTRUParameters.ntruhrss701, new NTRUHRSS701())),
                ntru("HRSS-1373", 6, 5, 2401, new Ntru(NTRUParameters.ntruhrss1373, new NTRUHRSS1373())),
                ntrulpr(1, 1, 901, 1025, NTRULPRimeParameters.ntrulpr653),
                ntrulpr(2, 2, 1043, 1167, NTRULPRimeParameters.ntrulpr761),
                ntrulpr(3, 3, 1188, 1312, NTRULPRimeParameters.ntrulpr857),
                ntrulpr(4, 4, 1353, 1477, NTRULPRimeParameters.ntrulpr953),
                ntrulpr(5, 4, 1459, 1583, NTRULPRimeParameters.ntrulpr1013),
                ntrulpr(6, 5, 1851, 1975, NTRULPRimeParameters.ntrulpr1277),
                sntrup(1, 1, 998, 897, SNTRUPrimeParameters.sntrup653),
                sntrup(2, 2, 1162, 1039, SNTRUPrimeParameters.sntrup761),
                sntrup(3, 3, 1326, 1184, SNTRUPrimeParameters.sntrup857),
                sntrup(4, 4, 1509, 1349, SNTRUPrimeParameters.sntrup953),
                sntrup(5, 4, 1627, 1455, SNTRUPrimeParameters.sntrup1013),
                sntrup(6, 5, 2071, 1847, SNTRUPrimeParameters.sntrup1277),
                saber("LightSaber", 7, 1, 680, 736, SABERParameters.lightsaberkem256r3),
                saber("Saber", 8, 3, 1000, 1088, SABERParameters.saberkem256r3),
                saber("FireSaber", 9, 5, 1320, 1472, SABERParameters.firesaberkem256r3),
                saber("LightSaber-90s", 13, 1, 680, 736, SABERParameters.lightsaberkem90sr3),
                saber("Saber-90s", 14, 3, 1000, 1088, SABERParameters.saberkem90sr3),
                saber("FireSaber-90s", 15, 5, 1320, 1472, SABERParameters.firesaberkem90sr3),
                saber("uLightSaber", 10, 1, 680, 736, SABERParameters.ulightsaberkemr3),
                saber("uSaber", 11, 3, 1000, 1088, SABERParameters.usaberkemr3),
                saber("uFireSaber", 12, 5, 1320, 1472, SABERParameters.ufiresaberkemr3),
                saber("uLightSaber-90s", 16, 1, 680, 736, SABERParameters.ulightsaberkem90sr3),
                saber("uSaber-90s", 17, 3, 1000, 1088, SABERParameters.usaberkem90sr3),
                saber("uFireSaber-90s", 18, 5, 1320, 1472, SABERParameters.ufiresaberkem90sr3),
                // These cut the secret to 128 or 192 bits, which caps their level.
                saber("LightSaber-128", 1, 1, 680, 736, SABERParameters.lightsaberkem128r3),
                saber("Saber-128", 2, 1, 1000, 1088, SABERParameters.saberkem128r3),
                saber("FireSaber-128", 3, 1, 1320, 1472, SABERParameters.firesaberkem128r3),
                saber("LightSaber-192", 4, 1, 680, 736, SABERParameters.lightsaberkem192r3),
                saber("Saber-192", 5, 3, 1000, 1088, SABERParameters.saberkem192r3),
                saber("FireSaber-192", 6, 3, 1320, 1472, SABERParameters.firesaberkem192r3),
                mcEliece(1, 3, 524160, 156, CMCEParameters.mceliece460896),
                mcEliece(2, 3, 524160, 156, CMCEParameters.mceliece460896f),
                mcEliece(3, 3, 524160, 188, CMCEParameters.mceliece460896pc),
                mcEliece(4, 3, 524160, 188, CMCEParameters.mceliece460896pcf),
                mcEliece(5, 5, 1044992, 208, CMCEParameters.mceliece6688128),
                mcEliece(6, 5, 1044992, 208, CMCEParameters.mceliece6688128f),
                mcEliece(7, 5, 1044992, 240, CMCEParameters.mceliece6688128pc),
                mcEliece(8, 5, 1044992, 240, CMCEParameters.mceliece6688128pcf),
                mcEliece(9, 5, 1047319, 194, CMCEParameters.mceliece6960119),
                mcEliece(10, 5, 1047319, 194, CMCEParameters.mceliece6960119f),
                mcEliece(11, 5, 1047319, 226, CMCEParameters.mceliece6960119pc),
                mcEliece(12, 5, 1047319, 226, CMCEParameters.mceliece6960119pcf),
                mcEliece(13, 5, 1357824, 208, CMCEParameters.mceliece8192128),
                mcEliece(14, 5, 1357824, 208, CMCEParameters.mceliece8192128f),
                mcEliece(15, 5, 1357824, 240, CMCEParameters.mceliece8192128pc),
                mcEliece(16, 5, 1357824, 240, CMCEParameters.mceliece8192128pcf));
    }

    private static Algorithm falcon(
            String degree, String arcs, int level, int key, int signature, FalconParameters set) {
        String oid = OPEN_QUANTUM_SAFE + arcs;
        return new Algorithm("Falcon-" + degree, Family.FALCON, oid, level, new Sizes(key, signature), new Falcon(set));
    }

    private static Algorithm mayo(int number, int level, int key, int signature, MayoParameters set) {
        String oid = OPEN_QUANTUM_SAFE + "8." + number + ".3";
        return new Algorithm("MAYO-" + number, Family.MAYO, oid, level, new Sizes(key, signature), new Mayo(set));
    }

    private static Algorithm hqc(int bits, int arc, int level, int key, int ciphertext, HQCParameters set) {
        String oid = BOUNCY_CASTLE + "9." + arc;
        return new Algorithm(
                "HQC-" + bits, Family.HQC, oid, level, new Sizes(key, ciphertext), new Hqc(set), "HQC-" + level);
    }

    private static Algorithm bike(int arc, int level, int key, int ciphertext, BIKEParameters set) {
        String oid = BOUNCY_CASTLE + "8." + arc;
        return new Algorithm(
                "BIKE-L" + level, Family.BIKE, oid, level, new Sizes(key, ciphertext), new Bike(set), set.getName());
    }

    private static Algorithm frodo(String name, int arc, int level, int key, int ciphertext, FrodoKEMParameters set) {
        String oid = ISO + "7." + arc;
        return new Algorithm(
                name,
                Family.FRODO_KEM,
                oid,
                level,
                new Sizes(key, ciphertext),
                new Frodo(set, key),
                name.replace("KEM", ""));
    }

    private static Algorithm ntru(String name, int arc, int level, int size, Ntru scheme) {
        return new Algorithm(
                "NTRU-" + name, Family.NTRU, BOUNCY_CASTLE + "5." + arc, level, new Sizes(size, size), scheme);
    }

    private static Algorithm ntrulpr(int arc, int level, int key, int ciphertext, NTRULPRimeParameters set) {
        String oid = BOUNCY_CASTLE + "7.1." + arc;
        return new Algorithm(
                set.getName(),
                Family.NTRU_LPRIME,
                oid,
                level,
                new Sizes(key, ciphertext),
                new NtruLPrime(set),
                "NTRU-LPRime-" + set.getP());
    }

    private static Algorithm sntrup(int arc, int level, int key, int ciphertext, SNTRUPrimeParameters set) {
        String oid = BOUNCY_CASTLE + "7.2." + arc;
        var scheme = new StreamlinedNtruPrime(set);
        return new Algorithm(
                set.getName(),
                Family.STREAMLINED_NTRU_PRIME,
                oid,
                level,
                new Sizes(key, ciphertext),
                scheme,
                "Streamlined-NTRU-Prime-" + set.getP());
    }

    private static Algorithm saber(String name, int arc, int level, int key, int ciphertext, SABERParameters set) {
        String oid = BOUNCY_CASTLE + "3." + arc;
        return new Algorithm(name, Family.SABER, oid, level, new Sizes(key, ciphertext), new Saber(set), set.getName());
    }

    private static Algorithm mcEliece(int arc, int level, int key, int ciphertext, CMCEParameters set) {
        String name = set.getName().replace("mceliece", "Classic-McEliece-");
        return new Algorithm(
                name,
                Family.CLASSIC_MCELIECE,
                ISO + "6." + arc,
                level,
                new Sizes(key, ciphertext),
                new McEliece(set),
                set.getName());
    }
}
