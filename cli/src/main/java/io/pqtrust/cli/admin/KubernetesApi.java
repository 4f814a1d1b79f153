package io.pqtrust.cli.admin;

import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.Failure;
import io.pqtrust.cli.command.Fields;
import io.pqtrust.cli.command.InputFile;
import io.pqtrust.pki.file.PkiFile;
import io.pqtrust.pki.x509.Certificate;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** The API server of the cluster in which this process is a pod, called as that pod's service account. */
final class KubernetesApi {
    private static final Path ACCOUNT = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final URI secrets;

    private KubernetesApi(URI secrets) {
        this.secrets = secrets;
    }

    static KubernetesApi ofThisPod(Context context) {
        String host = context.setting("KUBERNETES_SERVICE_HOST")
                .map(address -> address.contains(":") ? "[" + address + "]" : address)
                .orElseThrow(() -> Failure.usage("this runs only in a pod; elsewhere use `pqtrust trust init`"));
        String port = context.setting("KUBERNETES_SERVICE_PORT").orElse("443");
        return new KubernetesApi(
                URI.create("https://%s:%s/api/v1/namespaces/%s/secrets".formatted(host, port, account("namespace"))));
    }

    /** Makes a Secret that cannot be altered, and returns false if there is one of that name. */
    boolean createSecret(String name, Fields labels, Fields files) {
        Fields secret = Fields.of("apiVersion", "v1")
                .and("kind", "Secret")
                .and("metadata", Fields.of("name", name).and("labels", labels))
                .and("immutable", true)
                .and("stringData", files);
        try (HttpClient http = HttpClient.newBuilder().sslContext(tls()).build()) {
            HttpResponse<String> answer = send(
                    http,
                    HttpRequest.newBuilder(secrets)
                            .header("Authorization", "Bearer " + account("token"))
                            .header("Content-Type", "application/json")
                            .POST(HttpRequest.BodyPublishers.ofString(Fields.json(secret))));
            return switch (answer.statusCode()) {
                case HttpURLConnection.HTTP_CREATED -> true;
                case HttpURLConnection.HTTP_CONFLICT -> false;
                default ->
                    throw new Failure(
                            Exit.REFUSED, "cluster-refused", "Kubernetes refuses the Secret: " + answer.body());
            };
        }
    }

    static HttpResponse<String> send(HttpClient http, HttpRequest.Builder request) {
        HttpRequest built = request.timeout(TIMEOUT).build();
        try {
            return http.send(built, HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw new Failure(Exit.UNREACHABLE, "unreachable", "cannot reach " + built.uri() + ": " + e, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure(Exit.REFUSED, "interrupted", "interrupted while calling " + built.uri(), e);
        }
    }

    private static String account(String file) {
        return InputFile.text(ACCOUNT.resolve(file)).strip();
    }

    private static SSLContext tls() {
        try {
            KeyStore roots = KeyStore.getInstance(KeyStore.getDefaultType());
            roots.load(null, null);
            for (Certificate root : InputFile.read(ACCOUNT.resolve("ca.crt"), PkiFile::certificates)) {
                roots.setCertificateEntry(
                        "root " + roots.size(),
                        CertificateFactory.getInstance("X.509")
                                .generateCertificate(new ByteArrayInputStream(root.der())));
            }
            var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(roots);
            SSLContext tls = SSLContext.getInstance("TLS");
            tls.init(null, trust.getTrustManagers(), null);
            return tls;
        } catch (GeneralSecurityException | IOException e) {
            throw Failure.usage("the cluster's CA in " + ACCOUNT + " cannot be used: " + e.getMessage());
        }
    }
}
