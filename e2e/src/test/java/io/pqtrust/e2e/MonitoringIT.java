package io.pqtrust.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.client.EnrollmentOptions;
import io.pqtrust.client.HostedSession;
import io.pqtrust.client.PqTrust;
import io.pqtrust.client.Service;
import io.pqtrust.client.Session;
import io.pqtrust.client.SharedKey;
import io.pqtrust.client.wallet.UnlockedWallet;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.x509.CertificateRequest;
import io.pqtrust.pki.x509.Name;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs every query of the dashboards and alerts on a real Prometheus, which has scraped the stack during real work. */
@StackTest
@Tag("openssl")
class MonitoringIT {
    private static final char[] PASSWORD = "a password for monitoring".toCharArray();
    private static final Pattern SELECTOR = Pattern.compile("\\b(up|[a-z]+_\\w+)\\b(?!\\()(\\{[^}]*})?");
    private static final Pattern LABEL = Pattern.compile("\\{\\{ ?(?:\\$labels\\.)?(\\w+) ?}}");
    private static final Pattern THRESHOLD = Pattern.compile(" (>|==) [\\d.]+$");
    private static final Algorithm SMALL = Catalogue.named("ML-KEM-512");
    private static final Algorithm LARGE = Catalogue.named("ML-KEM-1024");

    private final Stack stack;
    private final List<Session> exchanging = new ArrayList<>();
    private Prometheus prometheus;

    MonitoringIT(Stack stack) {
        this.stack = stack;
    }

    /** A rate needs a series to exist at one scrape and to have grown at the next. */
    @BeforeAll
    void scrapeDuringWork() throws Exception {
        prometheus = new Prometheus(stack);
        for (Algorithm kem : List.of(SMALL, LARGE)) {
            String name = stack.name("exchanging");
            stack.client()
                    .enroll(
                            name,
                            EnrollmentOptions.of("CN=" + name + ",O=Bank A").withKem(kem));
            exchanging.add(stack.client().session(name));
        }
        for (int round = 0; round < 2; round++) {
            exchanging.forEach(MonitoringIT::exchange);
            work(stack.client());
            prometheus.awaitScrape();
        }
    }

    @AfterAll
    void stop() {
        if (prometheus != null) {
            prometheus.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"overview", "algorithms", "ledger"})
    void every_query_of_a_dashboard_returns_data(String name) {
        JsonNode dashboard = JsonMapper.shared().readTree(Prometheus.CHART.resolve("dashboards/" + name + ".json"));
        Map<String, String> variables = new HashMap<>(Map.of("$__rate_interval", "5m", "$__range", "1h"));
        for (JsonNode variable : dashboard.at("/templating/list")) {
            Matcher values = Pattern.compile("label_values\\((.+), (\\w+)\\)")
                    .matcher(variable.required("query").stringValue());
            if (variable.required("type").stringValue().equals("query")) {
                assertThat(values.matches())
                        .as("%s lists a label's values", variable)
                        .isTrue();
                assertData(values.group(1), "{{" + values.group(2) + "}}");
                variables.put(
                        "$" + variable.required("name").stringValue(),
                        variable.required("allValue").stringValue());
            }
        }

        assertThat(dashboard.findParents("expr")).hasSizeGreaterThan(10).allSatisfy(target -> {
            String query = target.required("expr").stringValue();
            for (Map.Entry<String, String> variable : variables.entrySet()) {
                query = query.replace(variable.getKey(), variable.getValue());
            }
            assertData(query, target.required("legendFormat").stringValue());
            assertSelectorsMatch(query);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"GetUser", "PublishPrekeys", "CreateExchange", "ReceiveExchange", "ConfirmExchange"})
    void each_request_of_an_exchange_is_labelled_with_its_kem(String operation) {
        assertThat(prometheus.query(
                        "pqtrust_request_duration_seconds_count{outcome=\"ok\", operation=\"" + operation + "\"}"))
                .extracting(series -> series.required("algorithm").stringValue())
                .contains(SMALL.name(), LARGE.name())
                .doesNotContain("none");
    }

    @ParameterizedTest
    @ValueSource(strings = {"CreateExchange", "ReceiveExchange"})
    void the_dashboard_tells_two_sets_of_ml_kem_apart(String step) {
        String only = " and on (operation) pqtrust_request_size_bytes_count{operation=\"" + step + "\"}";
        String bytes = "Bytes of an exchange, by KEM";

        assertThat(prometheus.value(panel(bytes, LARGE) + only) - prometheus.value(panel(bytes, SMALL) + only))
                .isGreaterThan(0.9 * (LARGE.outputBytes() - SMALL.outputBytes()));
        for (Algorithm kem : List.of(SMALL, LARGE)) {
            assertThat(prometheus.value(panel("Steps of an exchange, by KEM", kem) + only))
                    .isPositive();
        }
    }

    /** SLH-DSA runs on its queue's threads, and the contracts verify for no request. */
    @ParameterizedTest
    @CsvSource({"SLH-DSA-SHA2-128f, IssueCertificate", "ML-DSA-65, CreateExchange", "ML-DSA-65, none"})
    void a_verification_is_labelled_with_the_request_that_made_it(String algorithm, String request) {
        assertThat(prometheus.query(
                        "pqtrust_crypto_duration_seconds_count{operation=\"verify\", algorithm=\"" + algorithm + "\"}"))
                .extracting(series -> series.required("request").stringValue())
                .contains(request);
    }

    @Test
    void every_alert_watches_series_that_exist() {
        assertThat(prometheus.get("rules").findParents("query"))
                .hasSizeGreaterThan(10)
                .allSatisfy(rule -> {
                    String query = rule.required("query").stringValue();
                    assertThat(rule.required("health").stringValue()).isEqualTo("ok");
                    assertSelectorsMatch(query);
                    Matcher threshold = THRESHOLD.matcher(query);
                    if (threshold.find()) {
                        assertData(
                                query.substring(0, threshold.start()),
                                rule.at("/annotations/summary").stringValue());
                    }
                });
    }

    @Test
    void the_checks_fail_for_a_metric_or_a_label_that_does_not_exist() {
        assertThatThrownBy(() -> assertSelectorsMatch("sum(pqtrust_outbox_depht) or vector(0)"))
                .isInstanceOf(AssertionError.class);
        assertThatThrownBy(() -> assertSelectorsMatch("pqtrust_ledger_up{channel=\"none\"} == 0"))
                .isInstanceOf(AssertionError.class);
        assertThatThrownBy(() -> assertData("max by (chanel) (pqtrust_ledger_up)", "{{chanel}}"))
                .isInstanceOf(AssertionError.class);
    }

    @ParameterizedTest
    @EnumSource
    void names_follow_prometheus_rules(Service service) {
        String own = TelemetryIT.metrics(stack, service)
                .lines()
                .filter(line -> line.matches("(# \\w+ )?pqtrust_.*"))
                .collect(Collectors.joining("\n", "", "\n"));

        assertThat(own).contains("pqtrust_crypto_duration_seconds_bucket");
        ProcessResult.run(List.of(Prometheus.program("promtool"), "check", "metrics"), Map.of(), own)
                .exited(0);
    }

    @Test
    void the_manual_lists_exactly_the_metrics_that_there_are() throws IOException {
        String manual = Files.readString(Stack.CHECKOUT.resolve("docs/operating/monitoring.md"));

        assertThat(prometheus.get("metadata").propertyNames())
                .filteredOn(name -> name.startsWith("pqtrust_") && !name.endsWith("_max"))
                .map(name -> name.replaceAll("_(total|info)$", ""))
                .hasSameElementsAs(Pattern.compile("`(pqtrust_\\w+?)(_total|_info)?`")
                        .matcher(manual)
                        .results()
                        .map(found -> found.group(1))
                        .toList());
    }

    /** The query of a panel of the algorithms' dashboard, with one algorithm chosen. */
    private static String panel(String title, Algorithm algorithm) {
        return JsonMapper.shared()
                .readTree(Prometheus.CHART.resolve("dashboards/algorithms.json"))
                .required("panels")
                .valueStream()
                .filter(panel -> panel.required("title").stringValue().equals(title))
                .findFirst()
                .orElseThrow()
                .at("/targets/0/expr")
                .stringValue()
                .replace("$namespace", ".*")
                .replace("$algorithm", algorithm.name())
                .replace("$__range", "1h");
    }

    private static void exchange(Session user) {
        user.topUpPrekeys();
        SharedKey sent = user.send(user.wallet().identity().serial());
        user.acknowledge(user.receive(sent.id()));
    }

    /** Uses each kind of key operation, a queued algorithm, and both contracts; and has one request fail. */
    private void work(PqTrust client) throws SQLException {
        String name = stack.name("monitored");
        client.custody().enroll(name, EnrollmentOptions.of("CN=" + name + ",O=Bank A"), PASSWORD);
        UnlockedWallet user = client.wallets().unlock(name);
        stack.login(stack.session(user));
        client.hostedKeys().deposit(name, PASSWORD);
        HostedSession hosted = client.hostedKeys().login(Stack.serial(user), PASSWORD);
        hosted.decapsulate(hosted.encapsulate(Stack.serial(user).toString(), "").id());
        for (String algorithm : List.of("ML-DSA-65", "SLH-DSA-SHA2-128f")) {
            PrivateKey key = PrivateKey.generate(Catalogue.named(algorithm));
            stack.admin(Service.CA)
                    .postCsr(
                            "/v1/certificates",
                            CertificateRequest.create(Name.parse("CN=" + name), key)
                                    .der())
                    .json(201);
        }
        TelemetryIT.failRequest(stack, stack.admin(Service.CA));
        stack.awaitSettled();
    }

    /** The query returns numbers, with the labels that a legend or a summary shows. */
    private void assertData(String query, String template) {
        List<String> labels =
                LABEL.matcher(template).results().map(found -> found.group(1)).toList();
        assertThat(prometheus.query(query))
                .as(query)
                .isNotEmpty()
                .allMatch(series -> labels.stream().allMatch(series::has), "has " + labels);
    }

    /** A comparison or a default would hide a selector that matches nothing. */
    private void assertSelectorsMatch(String query) {
        assertThat(SELECTOR.matcher(query).results().map(MatchResult::group))
                .isNotEmpty()
                .allSatisfy(selector ->
                        assertThat(prometheus.query(selector)).as(selector).isNotEmpty());
    }
}
