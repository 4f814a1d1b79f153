package io.pqtrust.crypto.internal.signature;

import static java.util.Objects.requireNonNull;

import io.pqtrust.crypto.Engine;
import io.pqtrust.crypto.UnsupportedAlgorithmException;
import io.pqtrust.crypto.internal.LoadedKeys;
import io.pqtrust.crypto.internal.Scheme;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.crypto.params.HSSPublicKeyParameters;
import org.bouncycastle.crypto.params.XMSSMTParameters;
import org.bouncycastle.crypto.params.XMSSMTPublicKeyParameters;
import org.bouncycastle.crypto.params.XMSSParameters;
import org.bouncycastle.crypto.params.XMSSPublicKeyParameters;
import org.bouncycastle.crypto.signers.HSSSigner;
import org.bouncycastle.crypto.signers.XMSSMTSigner;
import org.bouncycastle.crypto.signers.XMSSSigner;
import org.bouncycastle.util.Pack;

/** The stateful hash-based signatures of RFC 9802. A public key names its own parameter set. */
public enum StatefulHashBased implements Scheme {
    XMSS {
        @Override
        Engine.Public load(byte[] key) {
            XMSSParameters set = requireNonNull(XMSSParameters.lookupByOID(Pack.bigEndianToInt(key, 0)));
            requireStrong(set.getTreeDigestOID());
            var loaded =
                    new XMSSPublicKeyParameters.Builder(set).withPublicKey(key).build();
            return LoadedKeys.verifying(
                    (message, signature) -> Signers.verifies(new XMSSSigner(), loaded, message, signature));
        }
    },
    XMSS_MT {
        @Override
        Engine.Public load(byte[] key) {
            XMSSMTParameters set = requireNonNull(XMSSMTParameters.lookupByOID(Pack.bigEndianToInt(key, 0)));
            requireStrong(set.getTreeDigestOID());
            var loaded = new XMSSMTPublicKeyParameters.Builder(set)
                    .withPublicKey(key)
                    .build();
            return LoadedKeys.verifying(
                    (message, signature) -> Signers.verifies(new XMSSMTSigner(), loaded, message, signature));
        }
    },
    HSS {
        @Override
        Engine.Public load(byte[] key) {
            HSSPublicKeyParameters loaded;
            try {
                loaded = HSSPublicKeyParameters.getInstance(key);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return LoadedKeys.verifying(
                    (message, signature) -> Signers.verifies(new HSSSigner(), loaded, message, signature));
        }
    };

    abstract Engine.Public load(byte[] key);

    @Override
    public Engine.Public loadPublic(byte[] key) {
        // A bare key starts with a small four-byte number. Drafts of the RFC put an octet string around it.
        return load(key[0] == 0 ? key : ASN1OctetString.getInstance(key).getOctets());
    }

    @Override
    public Engine.Private generate() {
        throw refusal();
    }

    @Override
    public Engine.Private loadPrivate(byte[] key) {
        throw refusal();
    }

    @Override
    public boolean keysVary() {
        return true;
    }

    @Override
    public boolean signaturesVary() {
        return true;
    }

    public static UnsupportedAlgorithmException refusal() {
        return new UnsupportedAlgorithmException(
                "XMSS and LMS signatures are verified but never made: their keys are stateful, and replicas or a"
                        + " restored backup would reuse one-time keys; use SLH-DSA, which is hash-based and has no state");
    }

    /** Keeps every accepted key at the level that its row claims. */
    private static void requireStrong(ASN1ObjectIdentifier hash) {
        if (hash.equals(NISTObjectIdentifiers.id_shake128)) {
            throw new UnsupportedAlgorithmException(
                    "XMSS with SHAKE128 is refused: it is weaker than the parameter sets of NIST SP 800-208; use one of those");
        }
    }
}
