package io.pqtrust.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchRuntimeException;

import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.Policy;
import io.pqtrust.client.RefusedException;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.trust.AlgorithmRules;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HintsTest {
    @ParameterizedTest
    @CsvSource({
        "the trust list, ECDSA-P256, trust change --allow-classical",
        "the issuer people, Falcon-512, issuer policy people --allow-experimental",
        "the new issuer legacy, RSA-3072, issuer create legacy --allow-classical"
    })
    void a_refused_algorithm_gets_the_command_that_allows_it(String owner, String algorithm, String command) {
        var rules = new AlgorithmRules(Policy.getDefaultInstance(), Set.of(), owner);
        ProblemException refusal = Problems.refusal(() -> rules.requireAllowed(Catalogue.named(algorithm)))
                .orElseThrow();

        assertThat(refusal.detail()).doesNotContain("pqtrust");
        assertThat(Failure.of(new RefusedException(refusal.problemCode(), refusal.detail())))
                .hasMessage(refusal.detail() + "; see `pqtrust " + command + "`");
    }

    @Test
    void the_code_tells_two_causes_with_one_phrase_apart() {
        String detail = "the issuer people waits for its certificate";

        assertThat(Hints.appendTo("missing-dependency", detail)).endsWith("`pqtrust issuer import people FILE`");
        assertThat(Hints.appendTo("already-exists", detail)).endsWith("--replace-waiting`");
        assertThat(Hints.appendTo("forbidden", detail)).isEqualTo(detail);
    }

    @Test
    void a_name_that_a_request_cannot_carry_gets_the_option_that_gives_it() {
        assertThat(Hints.appendTo("invalid-name", "leave it out, or give the alternative names beside the request"))
                .endsWith("`pqtrust cert issue --san NAME`");
    }

    @Test
    void an_unknown_algorithm_gets_the_command_that_lists_them() {
        assertThat(Failure.of(catchRuntimeException(() -> Catalogue.named("ML-DSA-66"))))
                .hasMessageEndingWith("; see `pqtrust algorithms`");
    }
}
