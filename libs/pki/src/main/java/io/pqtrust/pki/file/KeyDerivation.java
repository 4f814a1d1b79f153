package io.pqtrust.pki.file;

import static org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers.id_PBKDF2;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.math.BigInteger;
import java.util.stream.Stream;
import org.bouncycastle.asn1.misc.MiscObjectIdentifiers;
import org.bouncycastle.asn1.misc.ScryptParams;
import org.bouncycastle.asn1.pkcs.PBKDF2Params;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.generators.PKCS12ParametersGenerator;
import org.bouncycastle.crypto.generators.PKCS5S2ParametersGenerator;
import org.bouncycastle.crypto.generators.SCrypt;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.util.DigestFactory;

/** The password hashes, each charged to the file's allowance before it runs. */
final class KeyDerivation {
    private static final long SCRYPT_BLOCKS_PER_MEBIBYTE = 1 << 13;

    private KeyDerivation() {}

    /** PBKDF2 or scrypt. */
    static byte[] derive(AlgorithmIdentifier function, int keyBytes, Password password, DecryptionContext unlocking) {
        if (function.getAlgorithm().equals(MiscObjectIdentifiers.id_scrypt)) {
            return scrypt(ScryptParams.getInstance(function.getParameters()), keyBytes, password, unlocking);
        }
        if (!function.getAlgorithm().equals(id_PBKDF2)) {
            throw FileErrors.unsupportedProtection(function.getAlgorithm());
        }
        PBKDF2Params parameters = PBKDF2Params.getInstance(function.getParameters());
        var generator = new PKCS5S2ParametersGenerator(digest(parameters.getPrf()));
        generator.init(password.utf8(), parameters.getSalt(), unlocking.spend(parameters.getIterationCount()));
        return ((KeyParameter) generator.generateDerivedParameters(keyBytes * Byte.SIZE)).getKey();
    }

    static PKCS12ParametersGenerator pkcs12(
            Digest digest, byte[] salt, BigInteger rounds, Password password, DecryptionContext unlocking) {
        var generator = new PKCS12ParametersGenerator(digest);
        generator.init(password.bmp(), salt, unlocking.spend(rounds));
        return generator;
    }

    /** The digest that is named by its own identifier or by its HMAC's. */
    static Digest digest(AlgorithmIdentifier identifier) {
        return switch (identifier.getAlgorithm().getId()) {
            case "1.3.14.3.2.26", "1.2.840.113549.2.7" -> DigestFactory.createSHA1();
            case "2.16.840.1.101.3.4.2.4", "1.2.840.113549.2.8" -> DigestFactory.createSHA224();
            case "2.16.840.1.101.3.4.2.1", "1.2.840.113549.2.9" -> DigestFactory.createSHA256();
            case "2.16.840.1.101.3.4.2.2", "1.2.840.113549.2.10" -> DigestFactory.createSHA384();
            case "2.16.840.1.101.3.4.2.3", "1.2.840.113549.2.11" -> DigestFactory.createSHA512();
            default -> throw FileErrors.unsupportedProtection(identifier.getAlgorithm());
        };
    }

    private static byte[] scrypt(
            ScryptParams parameters, int keyBytes, Password password, DecryptionContext unlocking) {
        BigInteger cost = parameters.getCostParameter();
        BigInteger size = parameters.getBlockSize();
        BigInteger lanes = parameters.getParallelizationParameter();
        // Each lane is held in several copies beside the table.
        if (Stream.of(cost, size, lanes).anyMatch(factor -> factor.bitLength() >= Integer.SIZE)
                || cost.max(lanes.shiftLeft(4))
                                .multiply(size)
                                .compareTo(BigInteger.valueOf(unlocking.maxMebibytes() * SCRYPT_BLOCKS_PER_MEBIBYTE))
                        > 0) {
            throw new ProblemException(
                    ProblemCode.TOO_LARGE,
                    "the file demands more than " + unlocking.maxMebibytes()
                            + " MiB for password hashing; export it again with less");
        }
        unlocking.spend(cost.multiply(size).multiply(lanes));
        return SCrypt.generate(
                password.utf8(),
                parameters.getSalt(),
                cost.intValueExact(),
                size.intValueExact(),
                lanes.intValueExact(),
                keyBytes);
    }
}
