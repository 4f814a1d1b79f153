package io.pqtrust.tls;

import io.pqtrust.pki.file.FileKind;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.Bundle;
import io.pqtrust.pki.x509.Certificate;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertStore;
import java.security.cert.CollectionCertStoreParameters;
import java.security.cert.PKIXBuilderParameters;
import java.security.cert.TrustAnchor;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.CertPathTrustManagerParameters;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** The CAs that a peer's chain must end in. If the file also holds CRLs, each link must pass a current one. */
final class TrustFile {
    private TrustFile() {}

    /** Without a file, those that the Java runtime trusts. */
    static TrustManager[] managers(Optional<Path> file) throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX", Providers.JSSE);
        if (file.isPresent()) {
            factory.init(new CertPathTrustManagerParameters(
                    TlsFile.read(file.get(), Optional::empty, TrustFile::parameters)));
        } else {
            factory.init((KeyStore) null);
        }
        return factory.getTrustManagers();
    }

    private static PKIXBuilderParameters parameters(PkiFile file) throws GeneralSecurityException {
        Set<TrustAnchor> anchors = new HashSet<>();
        List<Object> others = new ArrayList<>();
        List<Certificate> certificates = file.usableCertificates();
        for (Certificate certificate : certificates) {
            // As an anchor, an intermediate would escape its root's CRL.
            if (!certificate.isSelfIssued()
                    && !Bundle.of(certificates)
                            .issuersAbove(List.of(certificate))
                            .isEmpty()) {
                others.add(TlsFile.convert(certificate));
            } else {
                anchors.add(new TrustAnchor(TlsFile.convert(certificate), null));
            }
        }
        boolean revocation = file.holds(FileKind.CRL);
        if (revocation) {
            for (byte[] list : file.labelled("X509 CRL")) {
                others.add(TlsFile.factory().generateCRL(new ByteArrayInputStream(list)));
            }
        }
        var parameters = new PKIXBuilderParameters(anchors, null);
        parameters.setRevocationEnabled(revocation);
        parameters.addCertStore(
                CertStore.getInstance("Collection", new CollectionCertStoreParameters(others), Providers.CRYPTO));
        return parameters;
    }
}
