package io.pqtrust.kit.tls;

import io.pqtrust.kit.StartupException;
import io.pqtrust.pki.file.PasswordSource;
import io.pqtrust.tls.ClientCertificates;
import io.pqtrust.tls.PostQuantum;
import io.pqtrust.tls.Tls;
import io.pqtrust.tls.TlsFileException;
import io.pqtrust.tls.TlsIdentity;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How a service's ports are protected.
 *
 * @param cleartext the ports that may go without TLS beyond loopback: {@code none}, {@code management} or {@code all}
 */
record ServerSettings(
        @DefaultValue("none") Cleartext cleartext,
        @DefaultValue TlsSettings tls) {
    static final String PREFIX = "pqtrust.server";

    /** The ports that may go without TLS beyond loopback. */
    enum Cleartext {
        NONE,
        MANAGEMENT,
        ALL
    }

    /**
     * @param certificate a file with the service's certificate and its issuers, in any order, or several such files
     *     separated by commas. Without one, TLS is off
     * @param key the key of each certificate, in the same order, unless it is in the certificate's file
     * @param keyPassword the password of an encrypted key or a PKCS#12 file
     * @param postQuantum what clients must support: {@code preferred}, {@code key-exchange} or {@code required}
     * @param clientCertificates whether clients present a certificate: {@code none}, {@code optional} or {@code
     *     required}. If unset, it is optional once their CAs are set
     * @param clientTrust a file with the CAs of clients' certificates
     */
    record TlsSettings(
            @DefaultValue List<String> certificate,
            @DefaultValue List<String> key,
            @DefaultValue("") String keyPassword,
            @DefaultValue("preferred") PostQuantum postQuantum,
            @Nullable ClientCertificates clientCertificates,
            @DefaultValue("") String clientTrust) {

        boolean isOn() {
            return !certificate.isEmpty();
        }

        /** An operator who set any of these believes that TLS is on. */
        boolean isHalfSet() {
            return !isOn()
                    && (!key.isEmpty() || postQuantum != PostQuantum.PREFERRED || clients() != ClientCertificates.NONE);
        }

        SSLContext load() {
            if (!key.isEmpty() && key.size() != certificate.size()) {
                throw new StartupException(
                        "There are " + certificate.size() + " TLS certificates and " + key.size() + " keys.",
                        "List one file in PQTRUST_SERVER_TLS_KEY for each in PQTRUST_SERVER_TLS_CERTIFICATE, in the same order.");
            }
            if (clients() != ClientCertificates.NONE && clientTrust.isEmpty()) {
                throw new StartupException(
                        "Client certificates are asked for, but no CA is trusted to issue them.",
                        "Set PQTRUST_SERVER_TLS_CLIENT_TRUST to a file of CA certificates.");
            }
            List<String> keys = key.isEmpty() ? certificate : key;
            PasswordSource password =
                    () -> keyPassword.isEmpty() ? Optional.empty() : Optional.of(keyPassword.toCharArray());
            try {
                return Tls.server(
                        IntStream.range(0, keys.size())
                                .mapToObj(index -> new TlsIdentity(
                                        Path.of(certificate.get(index)), Path.of(keys.get(index)), password))
                                .toList(),
                        postQuantum,
                        clients(),
                        clientTrust.isEmpty() ? Optional.empty() : Optional.of(Path.of(clientTrust)));
            } catch (TlsFileException e) {
                throw new StartupException(
                        e.getMessage() + ".", "Mend the file, or the PQTRUST_SERVER_TLS_ setting that names it.");
            }
        }

        private ClientCertificates clients() {
            return Objects.requireNonNullElse(
                    clientCertificates, clientTrust.isEmpty() ? ClientCertificates.NONE : ClientCertificates.OPTIONAL);
        }

        /** Leaves out the password. */
        @Override
        public String toString() {
            return "TlsSettings" + certificate;
        }
    }
}
