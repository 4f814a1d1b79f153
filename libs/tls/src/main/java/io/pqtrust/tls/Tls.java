package io.pqtrust.tls;

import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLContextSpi;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSessionContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import org.bouncycastle.jsse.BCSSLParameters;

/**
 * Makes contexts whose engines speak post-quantum TLS, whatever the server or client around them would configure. Each
 * new connection uses the files as they are then. Only engines are made, not sockets.
 */
public final class Tls {
    private Tls() {}

    /**
     * A context for a service's ports.
     *
     * @param identities each client gets one whose algorithms it knows
     * @param clientTrust the CAs of clients' certificates, needed if any are asked for
     * @throws TlsFileException if a file cannot be used
     */
    public static SSLContext server(
            List<TlsIdentity> identities, PostQuantum level, ClientCertificates clients, Optional<Path> clientTrust) {
        if (clients != ClientCertificates.NONE && clientTrust.isEmpty()) {
            throw new IllegalArgumentException("client certificates need CAs to be checked against");
        }
        return context(new TlsFiles(identities, clientTrust, false, level), parameters -> {
            level.applyTo(parameters);
            if (clients == ClientCertificates.REQUIRED) {
                parameters.setNeedClientAuth(true);
            } else {
                parameters.setWantClientAuth(clients == ClientCertificates.OPTIONAL);
            }
        });
    }

    /**
     * The server's certificate must name the host that is called.
     *
     * @param trust the CAs of servers' certificates; without it, those that the Java runtime trusts
     * @throws TlsFileException if a file cannot be used
     */
    public static SSLContext client(Optional<Path> trust, Optional<TlsIdentity> identity, PostQuantum level) {
        return context(new TlsFiles(identity.stream().toList(), trust, true, level), parameters -> {
            level.applyTo(parameters);
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
        });
    }

    private static SSLContext context(TlsFiles files, Consumer<BCSSLParameters> rules) {
        return new SSLContext(new Engines(files, rules), Providers.JSSE, "TLS") {};
    }

    private static final class Engines extends SSLContextSpi {
        private final TlsFiles files;

        private final Consumer<BCSSLParameters> rules;

        Engines(TlsFiles files, Consumer<BCSSLParameters> rules) {
            this.files = files;

            this.rules = rules;
        }

        @Override
        protected SSLEngine engineCreateSSLEngine() {
            return new FixedParametersEngine(files.current().createSSLEngine(), files.isClient(), rules);
        }

        @Override
        protected SSLEngine engineCreateSSLEngine(String host, int port) {
            return new FixedParametersEngine(files.current().createSSLEngine(host, port), files.isClient(), rules);
        }

        @Override
        protected SSLParameters engineGetDefaultSSLParameters() {
            return engineCreateSSLEngine().getSSLParameters();
        }

        @Override
        protected SSLParameters engineGetSupportedSSLParameters() {
            return engineGetDefaultSSLParameters();
        }

        @Override
        protected SSLSessionContext engineGetServerSessionContext() {
            return files.current().getServerSessionContext();
        }

        @Override
        protected SSLSessionContext engineGetClientSessionContext() {
            return files.current().getClientSessionContext();
        }

        @Override
        protected void engineInit(KeyManager[] keys, TrustManager[] trust, SecureRandom random) {
            throw new UnsupportedOperationException("this context is set up from its files");
        }

        @Override
        protected SSLSocketFactory engineGetSocketFactory() {
            throw new UnsupportedOperationException("this context makes only engines");
        }

        @Override
        protected SSLServerSocketFactory engineGetServerSocketFactory() {
            throw new UnsupportedOperationException("this context makes only engines");
        }
    }
}
