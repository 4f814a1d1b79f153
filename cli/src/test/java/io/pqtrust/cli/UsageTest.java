package io.pqtrust.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest extends CliTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cert                                             | name a command: issue, show
            cert lst                                         | did you mean
            enroll alice                                     | --subject
            enroll alice --subject Alice                     | not a distinguished name
            enroll alice --subject CN=A --sig RSA            | the nearest are RSA-2048
            enroll alice --subject CN=A --sig ML-KEM-768     | cannot sign
            enroll ../alice --subject CN=A                   | cannot name a wallet
            login nobody                                     | no wallet named nobody
            exchange send --from a --to nobody --key-out k   | no wallet named a
            exchange receive 12 --as a --key-out k           | 32 hex digits
            key export a -o k                                | --identity
            key export a --kem --identity -o k               | mutually exclusive
            cert show xyz                                    | not a serial number
            cert revoke 01 --reason boredom                  | key-compromise
            cert issue --csr missing.csr -o c                | cannot read missing.csr: no such file
            cert verify missing.pem                          | neither a file nor a serial
            cert list --limit 0                              | at least 1
            cert list --expires-within 30                    | a number and a unit
            cert list --expires-within 99999d                | at most 36525d
            audit log --since 2030-01-31T12:00:00            | a time with its offset
            token create desk --role admin --lifetime soon   | a number and a unit
            issuer create ca --validity 365                  | a number and a unit
            token create desk --role boss                    | admin, registrar, auditor
            cert list --timeout 0                            | more than zero
            cert list --ca-url nowhere                       | PQTRUST_CA_URL
            cert list --env-file missing.env                 | cannot read missing.env
            dev --port 70000                                 | from 1 to 65486
            dev --ledger paper                               | --ledger
            demo --use-stack --ledger fabric                 | cannot go with
            """)
    void wrong_usage_exits_2_with_one_line_in_either_form_and_does_nothing(String arguments, String words) {
        Result text = run(arguments.split(" "));
        Result json = run((arguments + " --json").split(" "));

        assertThat(text.status()).isEqualTo(2);
        assertThat(text.out()).isEmpty();
        assertThat(text.err()).startsWith("pqtrust: ").contains(words).hasLineCount(1);
        assertThat(json.status()).isEqualTo(2);
        assertThat(json.out()).matches("\\{\"error\":\".+\",\"code\":\"[a-z-]+\"}\\R");
        assertThat(requests).isEmpty();
        assertThat(home).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"demo", "dev", "enroll", "login", "exchange send", "key export", "cert verify", "ledger"})
    void help_needs_no_other_argument(String command) {
        Result result = run((command + " --help").split(" "));

        assertThat(result.status()).isZero();
        assertThat(result.out()).startsWith("Usage: pqtrust " + command).contains("--json");
    }

    @Test
    void only_the_top_level_help_lists_the_global_options() {
        assertThat(run("--help").out()).contains("--ca-url", "--tls-trust", "Exit status: 0 success");
        assertThat(run("cert", "issue", "--help").out())
                .contains("--csr=FILE", "Examples:\n  pqtrust cert issue --csr ", "`pqtrust --help`")
                .doesNotContain("--ca-url", "--tls-trust");
    }

    @Test
    void json_may_come_before_the_command() {
        answer(200, "{\"valid\":true}");

        assertThat(run("--json", "cert", "verify", "01").out()).startsWith("{\"valid\":true");
    }
}
