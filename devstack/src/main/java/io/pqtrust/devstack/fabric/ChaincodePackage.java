package io.pqtrust.devstack.fabric;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.crypto.Sha256;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/**
 * What a peer installs for chaincode that runs as a service: no code, only the way to reach it. The same parts give the
 * same bytes, and so the same id.
 *
 * @param serverRoot PEM of the authority of the chaincode's TLS certificate
 * @param peerCertificate PEM that the peer shows to the chaincode
 * @param peerKey its private key as PEM, which makes the package a secret
 */
public record ChaincodePackage(
        String label, String address, String serverRoot, String peerCertificate, String peerKey) {
    /** The name by which the peer and the service know each other. */
    public static String id(String label, byte[] archive) {
        return label + ":" + Sha256.hex(archive);
    }

    public byte[] archive() {
        String connection = """
                {"address": %s, "dial_timeout": "30s", "tls_required": true, "client_auth_required": true,
                 "root_cert": %s, "client_cert": %s, "client_key": %s}
                """.formatted(
                        Templates.quote(address),
                        Templates.quote(serverRoot),
                        Templates.quote(peerCertificate),
                        Templates.quote(peerKey));
        String metadata = "{\"type\": \"ccaas\", \"label\": %s}".formatted(Templates.quote(label));
        byte[] code = tar(Map.of("connection.json", connection.getBytes(UTF_8)));
        return tar(Map.of("metadata.json", metadata.getBytes(UTF_8), "code.tar.gz", code));
    }

    @Override
    public String toString() {
        return label + " at " + address;
    }

    private static byte[] tar(Map<String, byte[]> files) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(new GZIPOutputStream(bytes))) {
            for (Map.Entry<String, byte[]> file : new TreeMap<>(files).entrySet()) {
                TarArchiveEntry entry = new TarArchiveEntry(file.getKey());
                entry.setSize(file.getValue().length);
                entry.setModTime(0);
                tar.putArchiveEntry(entry);
                tar.write(file.getValue());
                tar.closeArchiveEntry();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
