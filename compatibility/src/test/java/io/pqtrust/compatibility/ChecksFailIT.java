package io.pqtrust.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.Routes;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.v1.Access;
import io.pqtrust.api.v1.Route;
import io.pqtrust.client.Service;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Each check refuses the breaks that it is there for, and lets an addition pass. */
class ChecksFailIT {
    private final Release release;

    @TempDir
    Path dir;

    ChecksFailIT() throws IOException {
        release = Release.all().getFirst();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            string pem = 2;                     | string chain = 2;                        | changed name
            string pem = 2;                     | bytes pem = 2;                           | changed type
            CERTIFICATE_STATUS_HELD = 2;        | ''                                       | was deleted
            rpc GetCertificate(                 | rpc ShowCertificate(                     | was deleted
            string pem = 2;                     | string pem = 2; string added = 999;      |
            """)
    void protobuf(String text, String replacement, String finding) throws IOException {
        Files.copy(Release.CHECKOUT.resolve("buf.yaml"), dir.resolve("buf.yaml"));
        for (String module : Tools.PROTOBUF) {
            DataSet.copy(Release.CHECKOUT.resolve(Tools.protos(module)), dir.resolve(Tools.protos(module)));
        }
        Path file = dir.resolve("api/src/main/proto/pqtrust/ca/v1/certificate.proto");
        assertThat(file).content().containsOnlyOnce(text);
        Files.writeString(file, Files.readString(file).replace(text, replacement));

        String found = Tools.protobufBreaks(release, dir);

        assertThat(found).matches(finding == null ? "" : "(?s).*" + finding + ".*");
    }

    @Test
    void openapi() throws IOException {
        assertThat(openApiAfter(document -> document.withObject("/paths").remove("/v1/certificates")))
                .contains("api-path-removed");
        assertThat(openApiAfter(document -> fields(document, "Certificate").remove("subject")))
                .contains("property-removed");
        assertThat(openApiAfter(document ->
                        fields(document, "Certificate").withObject("/subject").put("type", "integer")))
                .contains("type-changed");
        assertThat(openApiAfter(document -> document.withArray("/paths/~1v1~1certificates/get/parameters")
                        .remove(0)))
                .contains("request-parameter-removed");

        assertThat(openApiAfter(document -> {
                    fields(document, "Certificate").putObject("added").put("type", "string");
                    document.findParents("enum")
                            .forEach(choices -> choices.withArray("enum").add("added"));
                    document.withObject("/paths").set("/v1/added", document.at("/paths/~1v1~1certificates"));
                }))
                .isEmpty();
    }

    @Test
    void routes() {
        Route route = Routes.of(CertificateServiceGrpc.getIssueCertificateMethod());

        assertThat(List.of(
                        route.toBuilder().setPath("/v1/other"),
                        route.toBuilder().setStatus(200),
                        route.toBuilder().clearAccess().addAccess(Access.ACCESS_ADMIN),
                        route.toBuilder().clearRawRequest(),
                        route.toBuilder().setRawResponse(route.getRawRequest()),
                        route.toBuilder().setNoTransaction(true)))
                .allSatisfy(changed -> assertThat(listing(route).brokenBy(listing(changed.build())))
                        .hasSize(1));
        assertThat(listing(route)
                        .brokenBy(listing(
                                route.toBuilder().addAccess(Access.ACCESS_CODE).build())))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            class A { public void f() {} }                   | class A { void f() {} }                             | true
            class A { public void f(int x) {} }              | class A { public void f(long x) {} }                | true
            class A { public java.util.List<String> f; }     | class A { public java.util.List<Long> f; }          | true
            class A { public void f() {} }                   | class A { public void f() throws Exception {} }     | true
            class A { public void f() {} }                   | class A { public static void f() {} }               | true
            class A { public void f() {} }                   | class A { public final void f() {} }                | true
            class A {}                                       | final class A {}                                    | true
            class A {}                                       | abstract class A {}                                 | true
            class A implements Cloneable {}                  | class A {}                                          | true
            enum A { X, Y }                                  | enum A { X }                                        | true
            record A(int x) {}                               | record A(int x, int y) {}                           | true
            interface A { void f(); }                        | interface A { void f(); void g(); }                 | true
            interface A { void f(); }                        | interface A { void f(); default void g() {} }       | false
            enum A { X }                                     | enum A { X, Y }                                     | false
            class A { public void f() {} private int x; }    | class A { public void f() {} public void g() {} }   | false
            """)
    void java_api(String before, String after, boolean breaks) throws IOException, ClassNotFoundException {
        assertThat(compiled("before", before).brokenBy(compiled("after", after)).isEmpty())
                .isEqualTo(!breaks);
    }

    @Test
    void only_the_java_that_the_manual_shows_is_promised() throws IOException, ClassNotFoundException {
        Files.createDirectory(dir.resolve("examples"));
        Path page = Files.createDirectory(dir.resolve("docs")).resolve("sdk.md");
        Listing all = compiled("all", "class A { public void shown() {} public void helper() {} }");

        Files.writeString(page, "Call `A.shown()`, which is no helper.");
        assertThat(JavaListing.documented(all, Manual.in(dir)).lines().filter(line -> line.contains(" has ")))
                .containsExactly("A has new()", "A has shown(): void");
        Files.writeString(page, "Call `B.shown()`.");
        assertThat(JavaListing.documented(all, Manual.in(dir)).lines()).isEmpty();
    }

    @Test
    void commands() {
        Listing before = command("issue", OptionSpec.builder("-o", "--out").type(Path.class));

        assertThat(List.of(
                        command("make", OptionSpec.builder("-o", "--out").type(Path.class)),
                        command("issue", OptionSpec.builder("-o", "--output").type(Path.class)),
                        command("issue", OptionSpec.builder("--out").type(Path.class)),
                        command("issue", OptionSpec.builder("-o", "--out").type(boolean.class)),
                        command(
                                "issue",
                                OptionSpec.builder("-o", "--out")
                                        .type(Path.class)
                                        .required(true))))
                .allSatisfy(after -> assertThat(before.brokenBy(after)).isNotEmpty());
        assertThat(before.brokenBy(command(
                        "issue", OptionSpec.builder("-o", "--out").type(Path.class), OptionSpec.builder("--wait"))))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            record A(int maxAge, B tls) { static final String PREFIX = "pqtrust.a"; } record B(int key) {} |
            record A(int age, B tls) { static final String PREFIX = "pqtrust.a"; } record B(int key) {}    | PQTRUST_A_MAX_AGE
            record A(int maxAge, B tls) { static final String PREFIX = "pqtrust.a"; } record B(int id) {}  | PQTRUST_A_TLS_KEY
            class A { String a = "${pqtrust.a.max-age:5m}", b = "pqtrust.a.tls.key"; }                     |
            class A { String a = "${pqtrust.a.max-age:5m}", b = "Set pqtrust.a.tls.key"; }                 | PQTRUST_A_TLS_KEY
            """)
    void settings(String source, String gone) throws IOException {
        var before = new Listing();
        before.offer("a service reads PQTRUST_A_MAX_AGE");
        before.offer("a service reads PQTRUST_A_TLS_KEY");
        var after = new Listing();

        SettingListing.add(
                "a service",
                SettingListing.OF_A_SERVICE,
                SettingListing.classesIn(List.of(compile("after", source))),
                after);

        assertThat(before.brokenBy(after))
                .isEqualTo(gone == null ? List.of() : List.of("gone or changed: a service reads " + gone));
    }

    @Test
    void metrics() {
        Listing before = scraped("pqtrust_a", "gauge", "channel=\"x\"");

        assertThat(List.of(
                        scraped("pqtrust_b", "gauge", "channel=\"x\""),
                        scraped("pqtrust_a", "counter", "channel=\"x\""),
                        scraped("pqtrust_a", "gauge", "ledger=\"channel=\\\"x\\\"\"")))
                .allSatisfy(after -> assertThat(before.brokenBy(after)).isNotEmpty());
        assertThat(before.brokenBy(scraped("pqtrust_a", "gauge", "kind=\"y\",channel=\"z\"")))
                .isEmpty();
    }

    @Test
    void json_fields() {
        Listing before = printed("{'kem': {'serial': '1'}}");

        assertThat(before.brokenBy(printed("{'kem': {'id': '1'}, 'serial': '1'}")))
                .containsExactly("gone or changed: enroll prints kem.serial");
        assertThat(before.brokenBy(printed("{'kem': {'serial': '2'}, 'added': 1}")))
                .isEmpty();
    }

    @Test
    void migrations() throws IOException {
        Files.createDirectory(dir.resolve("libs"));
        Path first = Files.createDirectories(dir.resolve("services/a/src/main/resources/db/migration"))
                .resolve("V1__a.sql");
        Files.writeString(first, "SELECT 1;");
        Listing before = MigrationListing.of(dir);

        Files.writeString(first.resolveSibling("V2__b.sql"), "SELECT 2;");
        assertThat(before.brokenBy(MigrationListing.of(dir))).isEmpty();
        Files.writeString(first, "SELECT 1; ");
        assertThat(before.brokenBy(MigrationListing.of(dir)))
                .singleElement()
                .asString()
                .contains("V1__a.sql");
        Files.delete(first);
        assertThat(before.brokenBy(MigrationListing.of(dir)))
                .singleElement()
                .asString()
                .contains("V1__a.sql");
    }

    private String openApiAfter(Consumer<ObjectNode> change) throws IOException {
        Path earlier = release.openApi(Service.CA);
        var document = (ObjectNode) JsonMapper.shared().readTree(earlier);
        change.accept(document);
        return Tools.openApiBreaks(earlier, Files.writeString(dir.resolve("later.json"), document.toString()));
    }

    private static ObjectNode fields(ObjectNode document, String schema) {
        return (ObjectNode) document.requiredAt("/components/schemas/" + schema + "/properties");
    }

    private static Listing listing(Route route) {
        var listing = new Listing();
        RouteListing.add("Issue", route, listing);
        return listing;
    }

    private static Listing scraped(String name, String type, String labels) {
        var listing = new Listing();
        MetricListing.add("# TYPE %s %s\n%s{%s} 1\n".formatted(name, type, name, labels), listing);
        return listing;
    }

    private static Listing printed(String json) {
        var listing = new Listing();
        OutputListing.add("enroll", JsonMapper.shared().readTree(json.replace('\'', '"')), listing);
        return listing;
    }

    private Path compile(String version, String source) throws IOException {
        Path classes = Files.createDirectory(dir.resolve(version));
        Path file = Files.writeString(classes.resolve("A.java"), "package io.pqtrust.sample; public " + source);
        assertThat(ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(
                                System.out,
                                System.err,
                                "-proc:none",
                                "-cp",
                                classes.toString(),
                                "-d",
                                classes.toString(),
                                file.toString()))
                .isZero();
        return classes;
    }

    private Listing compiled(String version, String source) throws IOException, ClassNotFoundException {
        try (var loader =
                new URLClassLoader(new URL[] {compile(version, source).toUri().toURL()})) {
            var listing = new Listing();
            JavaListing.add("A", loader.loadClass("io.pqtrust.sample.A"), listing);
            return listing;
        }
    }

    private static Listing command(String name, OptionSpec.Builder... options) {
        CommandSpec command = CommandSpec.create();
        Stream.of(options).forEach(option -> command.addOption(option.build()));
        return CommandListing.of(CommandSpec.create().name("pqtrust").addSubcommand(name, command));
    }
}
