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
    @CsvSource(delimiter = '|', textBlock = """
            CN=*; email:*@a.example | CN=x,E=ann@A.example            | true  | true
            CN=*; email:*@a.example | CN=x,E=ceo@b.example            | false | false
            CN=*; email:*@a.example | CN=x,E=a@a.example,E=b@b.example | false | false
            CN=*; email:*@a.example | CN=x,E=ceo@b.example@a.example  | false | false
            CN=*; email:*@a.example | CN=ceo@b.example                | false | false
            CN=*; email:*@a.example | CN=ann@a.example                | true  | true
            CN=*                    | CN=x,E=ceo@b.example            | false | false
            CN=*,E=*@a.example      | CN=x,E=ann@a.example            | true  | true
            O=A; O=B,E=*@b.example  | O=A,E=ceo@b.example             | false | false
            O=A; DNS:*.a.example    | O=A,CN=www.a.example            | true  | true
            O=A; DNS:*.a.example    | O=A,CN=www.b.example            | false | true
            O=A; DNS:*.a.example    | O=A,CN=www.b.example.,CN=x      | false | true
            O=A; DNS:*.a.example    | O=A,CN=*.example                | false | true
            CN=app-*                | CN=app-1.b.example              | false | true
            CN=*.a.example          | CN=www.a.example                | true  | true
            CN=*                    | CN=J. Smith Jr.                 | true  | true
            CN=*                    | CN=00:11:22:aa:bb:cc            | true  | true
            CN=*; IP:192.0.2.*      | CN=192.0.2.7                    | true  | true
            CN=*; IP:192.0.2.*      | CN=198.51.100.7                 | false | false
            CN=*; IP:192.0.2.*      | CN=2001:db8::1                  | false | false
            CN=*                    | CN=spiffe://b.example/pay       | false | false
            """)
    void an_address_in_the_subject_needs_a_pattern_too(
            String patterns, String subject, boolean permitted, boolean permittedForUser) {
        Name name = Name.parse(subject);

        assertThat(patterns(patterns).firstRefused(name, List.of()).isEmpty()).isEqualTo(permitted);
        assertThat(patterns(patterns).firstRefusedForUser(name, List.of()).isEmpty())
                .isEqualTo(permittedForUser);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            URI:https://*.a.example/*      | URI:https://www.a.example/x/y                | true
            URI:https://*.a.example/*      | URI:https://b.example/.a.example/            | false
            URI:https://*.a.example/*      | URI:https://b.example?.a.example/            | false
            URI:https://*.a.example/*      | URI:https://b.example#.a.example/            | false
            URI:https://*.a.example/*      | URI:https://b.example@www.a.example/         | false
            URI:https://a.example*         | URI:https://a.example@b.example              | false
            URI:https://a.example*         | URI:https://a.example:8443                   | false
            URI:https://a.example:*/x      | URI:https://a.example:8443/x                 | true
            URI:https://a.example:*/x      | URI:https://a.example:1@b.example/x          | false
            URI:https://a.example/*/x      | URI:https://a.example/admin?/x               | false
            URI:https://a.example/x?id=*   | URI:https://a.example/x?id=7                 | true
            URI:https://[2001:db8::*]/*    | URI:https://[2001:db8::1]/x                  | true
            URI:spiffe://a.example/web/*   | URI:spiffe://a.example/web/../pay            | false
            URI:spiffe://a.example/web/*   | URI:spiffe://a.example/web/%2E%2e/pay        | false
            URI:*://a.example/*            | URI:https://b.example/x://a.example/         | false
            URI:*.a.example                | URI:https://b.example/.a.example             | false
            URI:https:*.a.example          | URI:https://b.example/.a.example             | false
            URI:urn:a:*                    | URI:urn:a:device:7                           | true
            URI:sip:*@a.example            | URI:sip:ceo@b.example;x=@a.example           | false
            URI:*                          | URI:https://ann@b.example:1/x?y#z            | true
            email:*.a.example              | email:ann@risk.a.example                     | true
            email:*a.example*              | email:a.example@b.example                    | false
            """)
    void a_star_stays_within_one_part_of_a_name(String pattern, String name, boolean permitted) {
        assertThat(NamePatterns.of(List.of("CN=*", pattern))
                        .firstRefused(Name.parse("CN=x"), List.of(AltName.parse(name)))
                        .isEmpty())
                .isEqualTo(permitted);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            URI:https://*.a.example/* | URI:https://*.web.a.example/x/*   | true
            URI:https://*.a.example/* | URI:https://b.example/.a.example/ | false
            URI:https://*.a.example/* | URI:https://*/*.a.example/*       | false
            URI:https://*/*           | URI:*                             | false
            O=A; email:*@a.example    | O=A,E=*@a.example                 | true
            O=A; email:*@a.example    | O=A,E=*                           | false
            O=A; email:*@a.example    | O=A,CN=*@b.example                | false
            O=A; DNS:*.a.example      | O=A,CN=*                          | true
            O=A; DNS:*.a.example      | O=A,CN=*.*                        | false
            O=A,CN=*.a.example        | O=A,CN=*.web.a.example            | true
            """)
    void patterns_include_only_those_that_permit_no_more(String outer, String inner, boolean included) {
        assertThat(patterns(outer).includes(patterns(inner))).isEqualTo(included);
    }

    private static NamePatterns patterns(String texts) {
        return NamePatterns.of(List.of(texts.split("; ")));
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
                        problem -> assertThat(problem.problemCode()).isEqualTo(ProblemCode.INVALID_NAME));
    }
}
