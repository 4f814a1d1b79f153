package io.pqtrust.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.ProblemCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Keeps the generated parts of docs/reference in step with the code. {@code -Dpqtrust.docs.write} rewrites them. */
class ReferenceTest {
    private static final Path CHECKOUT =
            Path.of(System.getProperty("pqtrust.checkout")).normalize();
    private static final String MARK = "<!-- The rest is generated from the code. CONTRIBUTING.md says how. -->\n";

    @Test
    void the_api_page_is_current() throws IOException {
        check("api.md", ApiPage.render());
    }

    @Test
    void the_settings_page_is_current() throws IOException {
        check("settings.md", SettingsPage.render(CHECKOUT));
    }

    @Test
    void the_errors_page_is_current() throws IOException {
        Map<String, String> meanings = JavaSource.parse(
                        CHECKOUT.resolve("api/src/main/java/io/pqtrust/api/ProblemCode.java"))
                .fieldComments();
        var page = new Markdown().table("Code", "HTTP", "gRPC", "Meaning");
        for (ProblemCode code : ProblemCode.values()) {
            assertThat(meanings).as("the codes that have Javadoc").containsKey(code.name());
            page.row(
                    Markdown.code(code.text()),
                    code.httpStatus(),
                    Markdown.code(code.grpcCode().name()),
                    meanings.get(code.name()));
        }
        check("errors.md", page);
    }

    private static void check(String name, Markdown generated) throws IOException {
        Path page = CHECKOUT.resolve("docs/reference").resolve(name);
        String committed = Files.readString(page);
        assertThat(committed).contains(MARK);
        String current = committed.substring(0, committed.indexOf(MARK)) + MARK + generated;
        if (Boolean.getBoolean("pqtrust.docs.write")) {
            Files.writeString(page, current);
        }
        assertThat(page)
                .as("%s is stale; run this test with -Dpqtrust.docs.write=true", name)
                .hasContent(current);
    }
}
