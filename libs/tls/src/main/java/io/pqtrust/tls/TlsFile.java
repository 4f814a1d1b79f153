package io.pqtrust.tls;

import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.pki.file.PasswordSource;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.Certificate;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;

/** Reads one of the files that TLS is set up from. */
final class TlsFile {

    /** Takes what is wanted from a file. */
    interface Reader<T> {
        T read(PkiFile content) throws GeneralSecurityException, IOException;
    }

    private TlsFile() {}

    static <T> T read(Path file, PasswordSource password, Reader<T> reader) {
        try {
            return reader.read(PkiFile.of(PkiFile.bytesOf(file), password));
        } catch (NoSuchFileException e) {
            throw new TlsFileException(file, "does not exist", e);
        } catch (AccessDeniedException e) {
            throw new TlsFileException(file, "may not be read by this user", e);
        } catch (IOException | GeneralSecurityException | ProblemException | CryptoException e) {
            throw new TlsFileException(file, "cannot be used for TLS: " + e.getMessage(), e);
        }
    }

    static CertificateFactory factory() throws GeneralSecurityException {
        return CertificateFactory.getInstance("X.509", Providers.CRYPTO);
    }

    static X509Certificate convert(Certificate certificate) throws GeneralSecurityException {
        return (X509Certificate) factory().generateCertificate(new ByteArrayInputStream(certificate.der()));
    }
}
