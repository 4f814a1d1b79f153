package io.pqtrust.lab.peers;

import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.crypto.PublicKey;
import io.pqtrust.devstack.RunningStack;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** ca-service under one profile, with the rest of the stack anchoring what it issues. */
final class PqtrustCa implements CaUnderTest {
    private static final Duration TIMEOUT = Duration.ofMinutes(10);
    private static final Duration POLL = Duration.ofMillis(250);

    private final String name;
    private final String profile;
    private final RunningStack stack;
    private final URI url;
    private final PublicKey issuer;

    PqtrustCa(String name, String profile, RunningStack stack) {
        this.name = name;
        this.profile = profile;
        this.stack = stack;
        this.url = ca(stack, "/v1/certificates?profile=" + profile);
        this.issuer = PreparedRequest.first(
                        HttpConnection.call("GET", ca(stack, "/v1/issuers/default/certificate"), Map.of(), ""))
                .publicKey();
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String setup() {
        return issuer.algorithm() + ", profile " + profile + ", PostgreSQL, token, anchoring";
    }

    @Override
    public PreparedRequest prepare(String commonName) {
        PrivateKey key = PrivateKey.generate(Catalogue.ML_DSA_65);
        String csr =
                CertificateRequest.create(Name.parse("CN=" + commonName), key).pem();
        Map<String, String> headers = Map.of("Authorization", authorization(), "Content-Type", "application/pkcs10");
        return new PreparedRequest(commonName, key.publicKey(), HttpConnection.request("POST", url, headers, csr));
    }

    @Override
    public ClientConnection connect() throws IOException {
        return new HttpConnection(url);
    }

    @Override
    public String check(PreparedRequest order, byte[] answer) {
        return order.requireMetBy(Json.text(answer, "/pem"), issuer);
    }

    @Override
    public Map<String, ProcessHandle> processes() {
        Map<String, ProcessHandle> processes = new LinkedHashMap<>();
        Stream.of("ca-service", "postgres", "kafka", "ledger-adapter", "kex-service")
                .forEach(child -> processes.put(child, stack.process(child)));
        return processes;
    }

    /** A certificate that waits for its digest batch is not in the outbox yet, so an empty outbox is not enough. */
    @Override
    public void drain() {
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        while (!newestIsAnchored() || backlog() > 0) {
            if (System.nanoTime() - deadline > 0) {
                throw new ComparisonException(
                        backlog() + " records were not anchored after " + TIMEOUT.toMinutes() + " minutes");
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    private boolean newestIsAnchored() {
        String page = HttpConnection.call(
                "GET", ca(stack, "/v1/certificates?limit=1"), Map.of("Authorization", authorization()), "");
        return Json.text(page, "/certificates/0/anchor/state").equals("anchored");
    }

    /** The records that the CA has yet to see on the ledger. */
    private long backlog() {
        double[] depths = HttpConnection.call("GET", URI.create(stack.setting("PQTRUST_CA_METRICS_URL")), Map.of(), "")
                .lines()
                .filter(line -> line.startsWith("pqtrust_outbox_depth{"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .toArray();
        if (depths.length == 0) {
            throw new ComparisonException("ca-service reports no pqtrust_outbox_depth");
        }
        return Math.round(Arrays.stream(depths).sum());
    }

    private String authorization() {
        return "Bearer " + stack.setting("PQTRUST_TOKEN");
    }

    private static URI ca(RunningStack stack, String path) {
        return URI.create(stack.setting("PQTRUST_CA_URL") + path);
    }
}
