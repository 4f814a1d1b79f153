package io.pqtrust.crypto.internal.signature;

import static java.util.Objects.requireNonNull;

import io.pqtrust.crypto.CryptoException;
import io.pqtrust.crypto.MalformedKeyException;
import io.pqtrust.crypto.UnsupportedAlgorithmException;
import io.pqtrust.crypto.internal.Hash;
import java.math.BigInteger;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.RSASSAPSSparams;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.crypto.engines.RSABlindedEngine;
import org.bouncycastle.crypto.signers.DSADigestSigner;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.crypto.signers.PSSSigner;
import org.bouncycastle.crypto.signers.RSADigestSigner;
import org.jspecify.annotations.Nullable;

/** A hash and a padding, as the signature algorithm of an ECDSA or RSA key names them. */
public sealed interface SignatureMethod {
    String PSS_OID = "1.2.840.113549.1.1.10";

    /** Empty if the identifier is not one of ECDSA's or RSA's. */
    static Optional<SignatureMethod> identifiedBy(AlgorithmIdentifier identifier) {
        String oid = identifier.getAlgorithm().getId();
        ASN1Encodable parameters = identifier.getParameters();
        if (oid.equals(PSS_OID)) {
            return Optional.of(Pss.of(parameters));
        }
        for (Hash hash : Hash.values()) {
            if (oid.equals(hash.withEcdsa) || oid.equals(hash.withRsa)) {
                // RFC 4055 wants NULL and RFC 5758 nothing, but common software has written each for the other.
                if (parameters != null && !DERNull.INSTANCE.equals(parameters)) {
                    throw new UnsupportedAlgorithmException(
                            "the signature algorithm " + oid + " takes no parameters, but some are present");
                }
                return Optional.of(oid.equals(hash.withEcdsa) ? new Dsa(hash) : new Pkcs1(hash));
            }
        }
        return Optional.empty();
    }

    org.bouncycastle.crypto.Signer signer();

    record Dsa(Hash hash) implements SignatureMethod {
        @Override
        public org.bouncycastle.crypto.Signer signer() {
            return new DSADigestSigner(new ECDSASigner(), hash.digest());
        }
    }

    record Pkcs1(Hash hash) implements SignatureMethod {
        @Override
        public org.bouncycastle.crypto.Signer signer() {
            return new RSADigestSigner(hash.digest());
        }
    }

    record Pss(Hash hash, Hash mask, int saltBytes) implements SignatureMethod {
        /** No salt is longer than the largest modulus; the bound keeps a forged length from claiming memory. */
        private static final int LONGEST_SALT = Rsa.MOST_BITS / Byte.SIZE;

        static Pss of(@Nullable ASN1Encodable encoded) {
            try {
                RSASSAPSSparams parameters = requireNonNull(RSASSAPSSparams.getInstance(encoded));
                AlgorithmIdentifier mask = parameters.getMaskGenAlgorithm();
                int salt = parameters.getSaltLength().intValueExact();
                if (!mask.getAlgorithm().equals(PKCSObjectIdentifiers.id_mgf1)
                        || !parameters.getTrailerField().equals(BigInteger.ONE)
                        || salt < 0
                        || salt > LONGEST_SALT) {
                    throw new UnsupportedAlgorithmException(
                            "RSA-PSS is supported with MGF1, the standard trailer and a salt that fits the key");
                }
                return new Pss(
                        Hash.identifiedBy(parameters.getHashAlgorithm()),
                        Hash.identifiedBy(AlgorithmIdentifier.getInstance(mask.getParameters())),
                        salt);
            } catch (CryptoException e) {
                throw e;
            } catch (RuntimeException e) {
                throw new MalformedKeyException("the parameters of RSA-PSS are missing or malformed", e);
            }
        }

        @Override
        public org.bouncycastle.crypto.Signer signer() {
            return new PSSSigner(new RSABlindedEngine(), hash.digest(), mask.digest(), saltBytes);
        }
    }
}
