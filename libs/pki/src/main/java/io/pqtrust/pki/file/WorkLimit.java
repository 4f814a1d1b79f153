package io.pqtrust.pki.file;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.math.BigInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bouncycastle.asn1.misc.MiscObjectIdentifiers;
import org.bouncycastle.asn1.misc.ScryptParams;
import org.bouncycastle.asn1.pkcs.MacData;
import org.bouncycastle.asn1.pkcs.PBES2Parameters;
import org.bouncycastle.asn1.pkcs.PBKDF2Params;
import org.bouncycastle.asn1.pkcs.PBMAC1Params;
import org.bouncycastle.asn1.pkcs.PKCS12PBEParams;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;

/** Limits the password hashing of one file, whose author chooses the work factors. Each hash is charged before it runs. */
final class WorkLimit {
    private static final long SCRYPT_BLOCKS_PER_MEBIBYTE = 1 << 13;
    private static final int MAX_KEY_BYTES = 128;

    /** The OIDs of SHA-1, SHA-2 and their HMACs. A round of another hash can cost many times more. */
    private static final Pattern SHA = Pattern.compile(
            "1\\.3\\.14\\.3\\.2\\.26|2\\.16\\.840\\.1\\.101\\.3\\.4\\.2\\.[1-4]|1\\.2\\.840\\.113549\\.2\\.([7-9]|1[01])");

    private final PasswordSource limits;
    private long spent;

    WorkLimit(PasswordSource limits) {
        this.limits = limits;
    }

    void chargeEncryption(AlgorithmIdentifier scheme) {
        if (scheme.getAlgorithm().equals(PKCSObjectIdentifiers.id_PBES2)) {
            chargeDerivation(AlgorithmIdentifier.getInstance(PBES2Parameters.getInstance(scheme.getParameters())
                    .getKeyDerivationFunc()
                    .toASN1Primitive()));
        } else if (scheme.getAlgorithm().on(PKCSObjectIdentifiers.pkcs_12PbeIds)) {
            charge(PKCS12PBEParams.getInstance(scheme.getParameters()).getIterations());
        } else {
            throw FileErrors.unsupportedProtection(scheme);
        }
    }

    void chargeMac(MacData mac) {
        AlgorithmIdentifier scheme = mac.getMac().getAlgorithmId();
        if (scheme.getAlgorithm().equals(PKCSObjectIdentifiers.id_PBMAC1)) {
            PBMAC1Params parameters = PBMAC1Params.getInstance(scheme.getParameters());
            requireSha(parameters.getMessageAuthScheme());
            chargeDerivation(parameters.getKeyDerivationFunc());
        } else {
            requireSha(scheme);
            charge(mac.getIterationCount());
        }
    }

    void charge(BigInteger rounds) {
        if (rounds.signum() <= 0) {
            throw FileErrors.malformed("file", "has a work factor that is not positive");
        }
        if (rounds.compareTo(BigInteger.valueOf(limits.maxRounds() - spent)) > 0) {
            throw new ProblemException(
                    ProblemCode.TOO_LARGE,
                    "the file demands more than " + limits.maxRounds()
                            + " rounds of password hashing; export it again with fewer");
        }
        spent += rounds.longValue();
    }

    private void chargeDerivation(AlgorithmIdentifier function) {
        if (function.getAlgorithm().equals(MiscObjectIdentifiers.id_scrypt)) {
            chargeScrypt(ScryptParams.getInstance(function.getParameters()));
        } else if (function.getAlgorithm().equals(PKCSObjectIdentifiers.id_PBKDF2)) {
            PBKDF2Params parameters = PBKDF2Params.getInstance(function.getParameters());
            requireSha(parameters.getPrf());
            // PBKDF2 repeats all its rounds for each block of the key.
            BigInteger length = parameters.getKeyLength();
            if (length != null && (length.signum() <= 0 || length.compareTo(BigInteger.valueOf(MAX_KEY_BYTES)) > 0)) {
                throw FileErrors.unsupportedProtection(
                        "a key that is empty or longer than " + MAX_KEY_BYTES + " bytes");
            }
            charge(parameters.getIterationCount());
        } else {
            throw FileErrors.unsupportedProtection(function);
        }
    }

    private void chargeScrypt(ScryptParams parameters) {
        BigInteger cost = parameters.getCostParameter();
        BigInteger size = parameters.getBlockSize();
        BigInteger lanes = parameters.getParallelizationParameter();
        // Each lane is held in several copies beside the table.
        if (Stream.of(cost, size, lanes).anyMatch(factor -> factor.bitLength() >= Integer.SIZE)
                || cost.max(lanes.shiftLeft(4))
                                .multiply(size)
                                .compareTo(BigInteger.valueOf(limits.maxMebibytes() * SCRYPT_BLOCKS_PER_MEBIBYTE))
                        > 0) {
            throw new ProblemException(
                    ProblemCode.TOO_LARGE,
                    "the file demands more than " + limits.maxMebibytes()
                            + " MiB for password hashing; export it again with less");
        }
        charge(cost.multiply(size).multiply(lanes));
    }

    private static void requireSha(AlgorithmIdentifier hash) {
        if (!SHA.matcher(hash.getAlgorithm().getId()).matches()) {
            throw FileErrors.unsupportedProtection(hash);
        }
    }
}
