package io.pqtrust.client.wallet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.client.RefusedException;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificatePath;
import io.pqtrust.pki.x509.Pem;
import io.pqtrust.pki.x509.Serial;
import java.util.List;

/** One of a user's certificates, followed by its issuers up to the root. */
public record CertificateChain(List<Certificate> chain) {
    public CertificateChain {
        chain = List.copyOf(chain);
    }

    public Certificate certificate() {
        return chain.get(0);
    }

    public Serial serial() {
        return certificate().serial();
    }

    /** The whole chain, leaf first. */
    public String pem() {
        return Pem.encode(chain);
    }

    /** Its serial and its issuer's key hash, which no other CA's certificate can share. */
    public CertificateRef ref() {
        return registration().ref();
    }

    /** The certificate as the ledger names it. Only the SDK calls this. */
    public Registration registration() {
        return chain.size() == 1
                ? Registration.root(certificate())
                : new CertificateChain(chain.subList(1, chain.size()))
                        .registration()
                        .child(certificate());
    }

    /** Only the SDK calls this. */
    public static CertificateChain of(String pem) {
        Arguments.required(pem, "pem");
        return new CertificateChain(PkiFile.of(pem.getBytes(UTF_8)).certificates());
    }

    /** Returns this, if it is a chain that certifies the key. Only the SDK calls this. */
    public CertificateChain requireHolds(PrivateKey key) {
        Arguments.required(key, "key");
        if (!certificate().publicKey().equals(key.publicKey())) {
            throw new RefusedException(
                    ProblemCode.UNTRUSTED, "the CA's " + certificate() + " holds another key than ours");
        }
        if (chain.size() < 2) {
            throw new RefusedException(
                    ProblemCode.INVALID_CHAIN, "the CA's " + certificate() + " came without its issuer's");
        }
        CertificatePath.verify(chain);
        return this;
    }

    @Override
    public String toString() {
        return certificate() + " of " + certificate().subject();
    }
}
