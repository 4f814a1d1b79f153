package io.pqtrust.ca.revocation;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.ca.CaService;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.kit.TestService;
import io.pqtrust.kit.call.CallContext;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class CrlsTest {
    @Test
    void callers_share_one_copy_of_a_list_until_there_is_another() {
        try (TestService ca = new TestService(CaService.class)
                .with("pqtrust.consortium", "test")
                .start()) {
            Crls crls = ca.bean(Crls.class);
            IssuerKey issuer = ca.bean(Issuers.class).named(IssuerKey.DEFAULT, CallContext.internal());
            var first = crls.of(issuer, CallContext.internal());
            assertThat(crls.of(issuer, CallContext.internal())).isSameAs(first);

            ca.jdbc().sql("UPDATE crls SET der = NULL").update();
            assertThat(crls.of(issuer, CallContext.internal())).isNotEqualTo(first);
        }
    }
}
