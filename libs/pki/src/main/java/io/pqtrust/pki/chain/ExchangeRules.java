package io.pqtrust.pki.chain;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.record.v1.EnvelopeEntry;
import io.pqtrust.pki.envelope.KeyConfirmation;
import io.pqtrust.pki.envelope.Prekey;
import io.pqtrust.pki.envelope.PrekeyId;
import io.pqtrust.pki.envelope.SealedEnvelope;
import io.pqtrust.pki.envelope.SignedPrekeys;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.Records;
import java.time.Instant;
import java.util.Optional;

/** What admits the records that users sign. Like {@link RecordRules}, it runs in the contracts and again in projections. */
public record ExchangeRules(RecordRules records, PrekeyRegistry prekeys) {
    /** Admits an envelope whose parties are good, and whose every prekey its sender may spend. */
    public void envelope(SealedEnvelope envelope, Instant now) {
        records.envelope(envelope, now);
        envelope.requireUnexpired(now);
        Person sender = user(envelope.sender());
        for (EnvelopeEntry entry : envelope.content().getEntriesList()) {
            PrekeyId.in(entry).ifPresent(id -> requireSpendable(id, entry, sender, envelope.expiresAt()));
        }
    }

    /** Admits new prekeys of an admitted algorithm, from the holder of a good KEM certificate. */
    public void prekeys(SignedPrekeys batch, Instant now) {
        RecordRules.requireNotAhead("prekey batch", batch.content().getTime(), now);
        Chain kem = chain(batch.holder());
        batch.requireSignedBy(
                kem.requireKem().certificate(),
                kem.certificate(),
                records.consortium().id());
        kem.requireGood(records.registry(), now);
        Records.require(batch.expiresAt().isAfter(now), "the prekeys expired at " + batch.expiresAt());
        for (Prekey prekey : batch.prekeys()) {
            records.consortium().trust().requireAllowed(prekey.key().algorithm());
            // Otherwise a spent prekey would become available again.
            if (prekeys.isPublished(prekey.id())) {
                throw new ProblemException(
                        ProblemCode.ALREADY_EXISTS, "prekey " + prekey.id() + " has been published before");
            }
        }
    }

    /** Admits a confirmation that a recipient signed, under any of that device's good identity certificates. */
    public void confirmation(KeyConfirmation confirmation, SealedEnvelope envelope, Instant now) {
        RecordRules.requireNotAhead("confirmation", Timestamps.of(confirmation.time()), now);
        Chain signer = chain(confirmation.signer()).requireIdentity();
        confirmation.requireSignedBy(signer.certificate(), records.consortium().id());
        signer.requireGood(records.registry(), now);
        Device device = Device.of(signer);
        // The id is compared first, so that another recipient's broken chain does not stand in this one's way.
        if (envelope.content().getEntriesList().stream()
                .flatMap(entry -> records.registry().certificate(CertificateRef.of(entry.getRecipient())).stream())
                .filter(kem -> kem.certificate()
                        .userId()
                        .equals(Optional.of(device.person().userId())))
                .noneMatch(kem -> device(kem.ref()).equals(device))) {
            throw new ProblemException(
                    ProblemCode.NOT_A_PARTY,
                    "envelope " + envelope.id() + " is not addressed to the device that holds " + signer.certificate());
        }
    }

    /** The holder of a certificate, whatever its status. */
    public Person user(CertificateRef certificate) {
        return Person.of(identity(certificate));
    }

    /** The device that holds a certificate, whatever its status. */
    public Device device(CertificateRef certificate) {
        return Device.of(identity(certificate));
    }

    /** The identity that a user's certificate is, or is bound to, whatever its status. */
    public Chain identity(CertificateRef certificate) {
        Chain chain = chain(certificate);
        return chain.identity().orElse(chain).requireIdentity();
    }

    private void requireSpendable(PrekeyId id, EnvelopeEntry entry, Person sender, Instant until) {
        CertificateRef holder = CertificateRef.of(entry.getRecipient());
        String whose = "the holder of certificate " + holder.serial();
        PrekeyRegistry.Published prekey = prekeys.prekey(id, holder)
                .orElseThrow(() ->
                        new ProblemException(ProblemCode.MALFORMED_RECORD, whose + " has published no such prekey"));
        Records.require(
                entry.getPrekeyCiphertext().size() == prekey.ciphertextBytes(),
                "a ciphertext for prekey " + id + " has " + prekey.ciphertextBytes() + " bytes");
        Records.require(
                !until.isAfter(prekey.expiresAt()),
                "the envelope would outlive prekey " + id + ", which expires at " + prekey.expiresAt());
        Records.require(
                entry.getFallback() == prekey.fallback(),
                "the envelope must say that prekey " + id + " is a " + (prekey.fallback() ? "fallback" : "one-time")
                        + " prekey");
        if (!prekey.available()) {
            throw new ProblemException(
                    ProblemCode.PREKEY_SPENT,
                    "prekey " + id + " is " + (prekey.fallback() ? "replaced" : "spent")
                            + " or withdrawn; build a new envelope with another");
        }
        if (!prekey.fallback() && prekeys.allowance(holder, sender) < 1) {
            throw new ProblemException(
                    ProblemCode.PREKEY_SPENT,
                    "the sender has spent its share of the prekeys of " + whose + ", until that user tops them up");
        }
    }

    private Chain chain(CertificateRef certificate) {
        return Chain.verify(
                certificate, records.registry(), records.consortium().trust());
    }
}
