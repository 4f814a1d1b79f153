package io.pqtrust.tls;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** Bouncy Castle's context for some files, made anew when one of them has changed. */
final class TlsFiles {
    private static final System.Logger LOG = System.getLogger(TlsFiles.class.getName());

    private final List<TlsIdentity> identities;
    private final Optional<Path> trust;
    private final boolean client;
    private final PostQuantum level;
    private List<String> stamps;
    private SSLContext context;

    TlsFiles(List<TlsIdentity> identities, Optional<Path> trust, boolean client, PostQuantum level) {
        this.client = client;
        this.identities = List.copyOf(identities);
        this.trust = trust;
        this.level = level;
        stamps = stamps();
        context = load();
    }

    boolean isClient() {
        return client;
    }

    /** A certificate and its key are not replaced in one step, so files that do not fit leave the last good ones in use. */
    synchronized SSLContext current() {
        List<String> now = stamps();
        if (!now.equals(stamps)) {
            stamps = now;
            try {
                context = load();
                LOG.log(Level.INFO, "The TLS files have changed, and new connections use them");
            } catch (TlsFileException e) {
                LOG.log(Level.WARNING, "The TLS files have changed, but the old ones stay in use: {0}", e.getMessage());
            }
        }
        return context;
    }

    private SSLContext load() {
        try {
            // The store never leaves memory. Java 17's own stores cannot give an ML-DSA key back.
            char[] noPassword = {'-'};
            KeyStore store = KeyStore.getInstance("BKS", Providers.CRYPTO);
            store.load(null, null);
            for (TlsIdentity identity : identities) {
                identity.addTo(store, noPassword, client, level, Instant.now());
            }
            KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX", Providers.JSSE);
            keys.init(store, noPassword);
            SSLContext loaded = SSLContext.getInstance("TLS", Providers.JSSE);
            loaded.init(keys.getKeyManagers(), TrustFile.managers(trust), new SecureRandom());
            return loaded;
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("Bouncy Castle could not set up TLS", e);
        }
    }

    private List<String> stamps() {
        return Stream.concat(
                        identities.stream().flatMap(own -> Stream.of(own.certificate(), own.key())), trust.stream())
                .map(TlsFiles::stamp)
                .toList();
    }

    /** Follows links, since Kubernetes renews a secret by turning one. */
    private static String stamp(Path file) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return attributes.fileKey() + " " + attributes.lastModifiedTime() + " " + attributes.size() + " "
                    + Files.isReadable(file);
        } catch (IOException e) {
            return "missing";
        }
    }
}
