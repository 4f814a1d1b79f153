package io.pqtrust.chaincode;

import static io.pqtrust.chaincode.Channel.assertDeferred;
import static io.pqtrust.chaincode.Channel.assertRejected;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.contract.v1.Outcome;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.PrivateKey;
import io.pqtrust.pki.TestAuthority;
import io.pqtrust.pki.TestConsortium;
import io.pqtrust.pki.record.Registration;
import io.pqtrust.pki.x509.AltName;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.CertificateDraft;
import io.pqtrust.pki.x509.Name;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Xu's three layers, in which a user's identity signs that user's KEM certificate. */
abstract class DelegationCases {
    private final Channel channel;
    private final TestConsortium consortium;
    private final Instant from;
    private final Instant until;
    private final PrivateKey key = PrivateKey.generate(Catalogue.ML_DSA_65);
    private final PrivateKey kemKey = PrivateKey.generate(Catalogue.ML_KEM_768);
    private final Registration alice;

    DelegationCases(Channel channel) {
        this.channel = channel;
        consortium = channel.consortium();
        from = consortium.now().minusSeconds(3600);
        until = from.plus(Duration.ofDays(30));
        alice = consortium.issuer().issue(identity("CN=Alice").delegating());
    }

    @Test
    void the_child_is_valid_until_its_identitys_ca_revokes_it() {
        Registration child = child(alice, kemFor(alice.certificate()));
        LedgerRecord revocation = consortium.issuer().revoke(child);
        channel.anchor(alice.toRecord());
        assertDeferred(channel.submit(revocation).get(0), ProblemCode.MISSING_DEPENDENCY, "not on the ledger");

        channel.anchor(child.toRecord());
        channel.assertValid(child);
        assertRejected(channel.submit(consortium.root().revoke(child)).get(0), ProblemCode.FORBIDDEN, "no say");
        channel.anchor(revocation);

        channel.assertInvalid(child, ProblemCode.CERTIFICATE_REVOKED, "was revoked");
        channel.assertValid(alice);
    }

    @Test
    void a_child_that_names_another_user_or_holds_a_signing_key_is_rejected() {
        Registration bob = consortium.issuer().issue(identity("CN=Bob"));
        Registration namesake = consortium.issuer().issue(identity("CN=Alice"));
        Certificate own = alice.certificate();
        channel.anchor(alice.toRecord(), bob.toRecord(), namesake.toRecord());

        List<Outcome> outcomes = channel.submit(
                child(alice, kemFor(bob.certificate())).boundTo(bob).toRecord(),
                child(alice, kemFor(namesake.certificate())).boundTo(namesake).toRecord(),
                child(
                                alice,
                                CertificateDraft.identity(
                                        own.subject(),
                                        key.publicKey(),
                                        own.userId().orElseThrow(),
                                        from,
                                        until))
                        .toRecord(),
                child(alice, kemFor(own).naming(List.of(AltName.parse("DNS:bank.example"))))
                        .toRecord(),
                child(bob, kemFor(bob.certificate())).toRecord());

        List<String> causes = List.of(
                "name constraints",
                "does not carry that user's",
                "holds a signing key",
                "name constraints",
                "is not a CA");
        for (int i = 0; i < causes.size(); i++) {
            assertRejected(outcomes.get(i), ProblemCode.INVALID_CHAIN, causes.get(i));
        }
    }

    @Test
    void a_ca_may_revoke_itself_but_not_release_itself() {
        TestAuthority branch = consortium.issuer().subordinate("CN=Branch");
        channel.anchor(branch.record());

        assertRejected(channel.submit(branch.release(branch.registration())).get(0), ProblemCode.FORBIDDEN, "no say");
        channel.anchor(branch.revoke(branch.registration()));

        channel.assertInvalid(branch.registration(), ProblemCode.CERTIFICATE_REVOKED, "was revoked");
    }

    private CertificateDraft identity(String subject) {
        return CertificateDraft.identity(Name.parse(subject), key.publicKey(), UUID.randomUUID(), from, until);
    }

    private CertificateDraft kemFor(Certificate identity) {
        return CertificateDraft.kem(identity, kemKey.publicKey(), from, until);
    }

    private Registration child(Registration signer, CertificateDraft draft) {
        return signer.child(draft.sign(signer.certificate(), key)).boundTo(signer);
    }
}
