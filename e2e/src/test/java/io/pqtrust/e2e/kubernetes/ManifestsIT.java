package io.pqtrust.e2e.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The chart and the Kustomize manifests, against the API server alone. */
@Tag("kubernetes")
@ExtendWith(Cluster.Shared.class)
class ManifestsIT {
    private static final String NAMESPACE = "pqtrust";
    private static final Path K8S = CommandResult.CHECKOUT.resolve("k8s");

    private static ApiServer api;

    @BeforeAll
    static void connect(Cluster cluster) {
        api = cluster.api;
        api.namespace(NAMESPACE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"evaluation", "production", "member"})
    void a_value_set_is_valid_and_restricted(String set) {
        api.helm(NAMESPACE, "lint", "--strict", ApiServer.values(set));
        validate(render("pqtrust", ApiServer.values(set))).succeeded();
    }

    @Test
    void so_are_the_other_options_under_the_longest_release_name() {
        Path options = CommandResult.CHECKOUT.resolve("e2e/src/test/resources/other-values.yaml");
        validate(render("r".repeat(53), ApiServer.values("production"), "--values", options))
                .succeeded();
        validate(render("r".repeat(53), ApiServer.values("evaluation"), "--set=tls.enabled=false"))
                .succeeded();
    }

    @Test
    void the_validation_notices_a_misspelt_field_and_a_privilege() {
        String manifests = render("pqtrust", ApiServer.values("member"));

        assertThat(validate(manifests.replace("periodSeconds", "period")).refused())
                .contains("unknown field");
        assertThat(validate(manifests.replace("allowPrivilegeEscalation: false", "allowPrivilegeEscalation: true"))
                        .refused())
                .contains("restricted");
    }

    @Test
    void every_kustomization_is_valid_and_follows_the_chart() throws IOException {
        api.attempt("", K8S.resolve("render"), "--check").succeeded();
        try (Stream<Path> entries = Files.list(K8S)) {
            assertThat(entries.filter(Files::isDirectory).toList())
                    .isNotEmpty()
                    .allSatisfy(dir ->
                            validate(api.kubectl(NAMESPACE, "kustomize", dir)).succeeded());
        }
    }

    @Test
    void certificates_get_a_plain_http_status_address_that_an_ingress_serves_and_codes_keep_https() {
        List<JsonNode> objects = ApiServer.items(
                validate(render("pqtrust", ApiServer.values("production"))).succeeded());
        JsonNode ingress = named(objects, "pqtrust-ca-service-status").path("spec");

        assertThat(settings(objects, "PQTRUST_CA_STATUS_URL"))
                .containsExactly("http://" + ingress.at("/rules/0/host").asString());
        assertThat(settings(objects, "PQTRUST_CA_PUBLIC_URL")).containsExactly("https://ca.bank-a.example.com");
        assertThat(ingress.has("tls")).isFalse();
        assertThat(ingress.findValues("port"))
                .map(port -> port.path("name").asString())
                .containsExactly("status");
        assertThat(settings(objects, "PQTRUST_CA_STATUS_PORT")).containsExactly("8088");
        assertThat(named(objects, "pqtrust-ca-service-status")
                        .at("/metadata/annotations")
                        .toString())
                .doesNotContain("HTTPS");
    }

    @Test
    void an_ingress_verifies_its_pods_against_their_own_ca() {
        List<JsonNode> objects = ApiServer.items(
                validate(render("pqtrust", ApiServer.values("evaluation"), "--set=kex.ingress.host=kex.example.com"))
                        .succeeded());
        JsonNode annotations = named(objects, "pqtrust-kex-service-rest").at("/metadata/annotations");
        String nginx = "nginx.ingress.kubernetes.io/";

        assertThat(annotations.path(nginx + "proxy-ssl-verify").asString()).isEqualTo("on");
        assertThat(annotations.path(nginx + "proxy-ssl-secret").asString())
                .isEqualTo(NAMESPACE + "/pqtrust-backend-ca");
        assertThat(annotations.path(nginx + "proxy-ssl-name").asString())
                .isEqualTo("pqtrust-kex-service." + NAMESPACE + ".svc");
        assertThat(named(objects, "pqtrust-backend-ca").at("/data/ca.crt"))
                .isEqualTo(named(objects, "pqtrust-kex-service-tls").at("/data/ca.crt"));
    }

    @Test
    void each_service_gets_the_ca_of_the_oidc_provider() {
        Path options = CommandResult.CHECKOUT.resolve("e2e/src/test/resources/other-values.yaml");
        List<JsonNode> objects =
                ApiServer.items(validate(render("pqtrust", ApiServer.values("production"), "--values", options))
                        .succeeded());

        assertThat(settings(objects, "PQTRUST_OIDC_TLS_TRUST"))
                .hasSize(3)
                .containsOnly("/etc/pqtrust/files/oidc/ca.crt");
        assertThat(objects)
                .filteredOn(object -> object.path("kind").asString().equals("Deployment"))
                .hasSize(3)
                .allSatisfy(deployment ->
                        assertThat(deployment.findValuesAsString("path")).contains("oidc/ca.crt"));
    }

    @Test
    void the_alerts_and_dashboards_are_installed() {
        List<JsonNode> objects = ApiServer.items(
                validate(render("pqtrust", ApiServer.values("production"))).succeeded());

        assertThat(objects)
                .filteredOn(object -> object.path("kind").asString().equals("ServiceMonitor"))
                .hasSize(3);
        assertThat(named(objects, "pqtrust-alerts").findValues("alert")).isNotEmpty();
        assertThat(named(objects, "pqtrust-dashboards")
                        .path("data")
                        .valueStream()
                        .toList())
                .isNotEmpty()
                .allMatch(dashboard ->
                        JsonMapper.shared().readTree(dashboard.asString()).has("panels"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ca.replicas=many                        | /ca/replicas
            kafka.bootstrapServer=kafka:9092        | bootstrapServer
            kafka.bootstrapServers={kafka}          | /kafka/bootstrapServers
            kex.kafka.username=                     | kex.kafka.username
            ledger.kind=ethereum                    | /ledger/kind
            ledger.fabric.identity.existingSecret=  | ledger.fabric.identity.existingSecret
            consortium.id=                          | consortium.id
            consortium.channels={Trade}             | /consortium/channels
            kex.channel=other                       | kex.channel
            kex.database.name=ca_service            | kex.database.name
            kex.autoscaling.minReplicas=9           | kex.autoscaling.minReplicas
            ca.resources.limits.memory=1GB          | /ca/resources/limits/memory
            evaluation.postgresql.enabled=true      | evaluation.postgresql.enabled
            oidc.issuer=https://login.example.com   | oidc.audience
            ca.ingress.host=                        | ca.publicUrl
            ca.statusHost=                          | ca.statusHost or ca.statusUrl
            ca.statusHost=ca.bank-a.example.com     | ca.statusHost must differ
            ingress.grpcAnnotations.nginx\\.ingress\\.kubernetes\\.io/backend-protocol=GRPCS | ssl-passthrough
            oidc.ca.existingSecret=login-ca         | oidc.ca needs oidc.issuer
            kex.service.type=LoadBalancer           | kex.publicUrls
            monitoring.tracing.endpoint=http://collector.invalid | monitoring.tracing.insecure
            adminToken.existingSecret=one           | adminToken would be shared
            tls.existingSecret=one                  | tls.existingSecret would be shared
            oidc.audience=one                       | oidc.audience would be shared
            kafka.sasl.username=one                 | kafka.sasl.username would be shared
            pods.extraEnv[0].name=PQTRUST_ADMIN_TOKEN | would share PQTRUST_ADMIN_TOKEN
            ca.oidc.audience=one,kex.oidc.audience=one | kex.oidc.audience is shared with ca
            kex.adminToken.existingSecret=pqtrust-ca-service-admin-token | kex.adminToken is shared with ca
            kex.tls.existingSecret=pqtrust-ca-service-tls | kex.tls is shared with ca
            kex.masterKey.key=ca-service            | kex.masterKey is shared with ca
            kex.database.existingSecret=pqtrust-ca-service-database | kex.database is shared with ca
            kex.kafka.username=pqtrust-ledger-adapter | ledgerAdapter.kafka.username is shared with kex
            """)
    void a_bad_value_is_refused_by_its_key(String setting, String key) {
        assertThat(api.attempt("", "helm", "template", "pqtrust", ApiServer.values("production"), "--set", setting)
                        .refused())
                .contains(key);
    }

    @ParameterizedTest
    @ValueSource(strings = {"evaluation", "production"})
    void no_secret_reaches_the_pods_of_two_services(String set) {
        List<String> secrets = ApiServer.items(
                        validate(render("pqtrust", ApiServer.values(set))).succeeded())
                .stream()
                .filter(object -> object.path("kind").asString().equals("Deployment"))
                .flatMap(deployment -> deployment.findValues("secret").stream())
                .flatMap(secret -> secret.path("items")
                        .valueStream()
                        .map(item -> secret.path("name").asString("") + "/"
                                + item.path("key").asString()))
                .filter(secret -> !secret.matches(".*/(ca\\.crt|trust-list\\.pem)"))
                .toList();

        assertThat(secrets).hasSizeGreaterThan(12).doesNotHaveDuplicates();
    }

    @Test
    void a_copy_of_a_secret_under_another_name_is_refused() {
        String namespace = "copies";
        api.namespace(namespace);
        for (String service : List.of("ca-service", "kex-service")) {
            api.kubectl(
                    namespace,
                    "create",
                    "secret",
                    "generic",
                    "pqtrust-" + service + "-admin-token",
                    "--from-literal=token=" + "t".repeat(32));
        }

        assertThat(api.attempt("", "helm", "-n", namespace, "install", "pqtrust", ApiServer.values("production"))
                        .refused())
                .contains("kex.adminToken is shared with ca");
    }

    @Test
    void nothing_replaces_or_deletes_a_generated_secret() {
        String namespace = "lifecycle";
        List<Object> release = List.of("pqtrust", ApiServer.values("evaluation"));
        api.namespace(namespace);
        api.helm(namespace, "install", release);
        Map<String, JsonNode> first = generated(namespace);
        assertThat(Base64.getDecoder().decode(api.secret(namespace, "pqtrust-ca-service-master-key", "master-key")))
                .hasSize(32);
        assertThat(first.values()).hasSize(10).doesNotHaveDuplicates();

        for (List<Object> step : List.<List<Object>>of(
                List.of("upgrade", release, "--set=ca.replicas=3,image.tag=next"),
                List.of("rollback", "pqtrust", 1),
                List.of("upgrade", release, "--set=ca.masterKey.existingSecret=rotated"),
                List.of("rollback", "pqtrust", 1),
                List.of("uninstall", "pqtrust"),
                List.of("install", release))) {
            api.helm(namespace, step);
            assertThat(generated(namespace)).as("after %s", step).isEqualTo(first);
        }

        // As a GitOps tool does, which renders without looking at the cluster.
        String blind = api.helm(namespace, "template", release, "--show-only=templates/secrets.yaml");
        assertThat(api.attempt(blind, "kubectl", "apply", "-f-").refused()).contains("immutable");
        assertThat(generated(namespace)).isEqualTo(first);
    }

    private static Map<String, JsonNode> generated(String namespace) {
        return api.list(namespace, "secrets").stream()
                .filter(secret -> secret.path("type").asString().equals("Opaque"))
                .collect(Collectors.toMap(
                        secret -> secret.at("/metadata/name").asString(), secret -> secret.get("data")));
    }

    private static List<String> settings(List<JsonNode> objects, String name) {
        return objects.stream()
                .flatMap(object -> object.path("data").findValuesAsString(name).stream())
                .toList();
    }

    private static JsonNode named(List<JsonNode> objects, String name) {
        return objects.stream()
                .filter(object -> object.at("/metadata/name").asString().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static String render(String release, Object... values) {
        return api.helm(NAMESPACE, "template", release, values, "--api-versions=monitoring.coreos.com/v1");
    }

    /** A workload that breaks the namespace's Pod Security level gets only a warning. */
    private static CommandResult validate(String manifests) {
        return api.attempt(
                manifests,
                "kubectl",
                "-n",
                NAMESPACE,
                "apply",
                "--dry-run=server",
                "--validate=strict",
                "--warnings-as-errors",
                "-o",
                "json",
                "-f-");
    }
}
