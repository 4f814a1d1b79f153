package io.pqtrust.devstack.fabric;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pqtrust.devstack.DevStackException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** What a peer installs for chaincode that runs as a service: no code, only the way to reach it. */
record ChaincodePackage(Organisation organisation, String chaincode) {
    Path file() {
        return organisation.chaincodePackage(chaincode);
    }

    /** The name by which the peer and the service know each other. */
    String id() {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(file()));
            return chaincode + ":" + HexFormat.of().formatHex(hash);
        } catch (IOException | NoSuchAlgorithmException e) {
            throw new DevStackException("cannot read " + file() + ": " + e, e);
        }
    }

    void write() throws IOException {
        Layout.Identity caller = organisation.chaincodeCaller();
        String connection = """
                {"address": "%s", "dial_timeout": "30s", "tls_required": true, "client_auth_required": true,
                 "root_cert": %s, "client_cert": %s, "client_key": %s}
                """.formatted(
                        Layout.address(organisation.chaincodePort(chaincode)),
                        Templates.quote(Files.readString(caller.tlsRoot())),
                        Templates.quote(Files.readString(caller.tlsCertificate())),
                        Templates.quote(Files.readString(caller.tlsKey())));
        String metadata = "{\"type\": \"ccaas\", \"label\": \"%s\"}".formatted(chaincode);
        byte[] code = archive(Map.of("connection.json", connection.getBytes(UTF_8)));
        Files.write(file(), archive(Map.of("metadata.json", metadata.getBytes(UTF_8), "code.tar.gz", code)));
    }

    private static byte[] archive(Map<String, byte[]> files) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(new GZIPOutputStream(bytes))) {
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                TarArchiveEntry entry = new TarArchiveEntry(file.getKey());
                entry.setSize(file.getValue().length);
                tar.putArchiveEntry(entry);
                tar.write(file.getValue());
                tar.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }
}
