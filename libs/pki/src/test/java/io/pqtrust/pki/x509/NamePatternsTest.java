package io.pqtrust.pki.x509;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NamePatternsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            O=Bank A,CN=app-*  | cn=APP-1, OU=x, o=bank  a   | true
            O=Bank A,CN=app-*  | O=Bank A                    | false
            O=Bank A           | O=Bank A,O=Bank B           | false
            O=Bank A           | O=Bank AB                   | false
            CN=a*b*b           | CN=ab                       | false
            CN=a*b*b           | CN=abxb                     | true
            DNS:*.bank.example | CN=www.bank.example         | true
            DNS:*.bank.example | CN=Eve .bank.example        | false
            DNS:*.bank.example | O=Other,CN=www.bank.example | false
            """)
    void a_subject_must_match_in_every_attribute_of_the_pattern(String pattern, String subject, boolean permitted) {
        assertThat(NamePatterns.of(List.of(pattern))
                        .firstRefused(Name.parse(subject), List.of())
                        .isEmpty())
                .isEqualTo(permitted);
    }

    @ParameterizedTest
    @CsvSource({
        "dns:WWW.bank.example, true",
        "DNS:bank.example, false",
        "DNS:www.bank.example.org, false",
        "email:ann@BANK.example, true",
        "email:ann@bank.example.org, false",
        "IP:192.0.2.1, false"
    })
    void an_alternative_name_needs_a_pattern_of_its_kind(String name, boolean permitted) {
        NamePatterns patterns = NamePatterns.of(List.of("CN=*", "DNS:*.bank.example", "email:*@bank.example"));

        assertThat(patterns.firstRefused(Name.parse("CN=x"), List.of(AltName.parse(name)))
                        .isEmpty())
                .isEqualTo(permitted);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DNS:a..example",
                "DNS:-a.example",
                "DNS:a.*.example",
                "DNS:bücher.example",
                "DNS:192.0.2.1",
                "IP:192.0.2.0/24",
                "email:a@b@c",
                "URI:/path",
                "x"
            })
    void a_name_that_rfc_5280_forbids_is_refused(String name) {
        assertThatThrownBy(() -> AltName.parse(name))
                .isInstanceOfSatisfying(
                        ProblemException.class,
                        problem -> assertThat(problem.code()).isEqualTo(ProblemCode.INVALID_NAME));
    }
}
