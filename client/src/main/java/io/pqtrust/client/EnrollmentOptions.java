package io.pqtrust.client;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ca.v1.CodeState;
import io.pqtrust.api.ca.v1.EnrollmentCode;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.pki.chain.Downgrades;
import io.pqtrust.pki.record.CodeText;
import io.pqtrust.pki.x509.Name;
import org.jspecify.annotations.Nullable;

/** What to enrol a user with. Immutable: each {@code with} gives a new value. */
public final class EnrollmentOptions {
    private final Name subject;
    private final @Nullable Algorithm signature;
    private final @Nullable Algorithm kem;
    private final String profile;
    private final String issuer;
    private final @Nullable CodeText code;
    private final String continuedUser;

    private EnrollmentOptions(
            Name subject,
            @Nullable Algorithm signature,
            @Nullable Algorithm kem,
            String profile,
            String issuer,
            @Nullable CodeText code) {
        this(subject, signature, kem, profile, issuer, code, "");
    }

    private EnrollmentOptions(
            Name subject,
            @Nullable Algorithm signature,
            @Nullable Algorithm kem,
            String profile,
            String issuer,
            @Nullable CodeText code,
            String continuedUser) {
        this.continuedUser = continuedUser;
        this.code = code;
        this.subject = subject;
        this.signature = signature;
        this.kem = kem;
        this.profile = profile;
        this.issuer = issuer;
    }

    /** ML-DSA-65 and ML-KEM-768, under the CA's default profile and issuer. */
    public static EnrollmentOptions of(Name subject) {
        Arguments.required(subject, "subject");
        return new EnrollmentOptions(subject, null, null, "", "", null);
    }

    /** The default options, for a subject written like {@code CN=Alice,O=Example}. */
    public static EnrollmentOptions of(String subject) {
        Arguments.required(subject, "subject");
        return of(RefusedException.checking(() -> Name.parse(subject)));
    }

    /**
     * With a registrar's one-time code or another device's invitation, which fixes the subject, the profile and the issuer,
     * and stands in for a token. An invited device has its inviter's algorithms by default.
     */
    public static EnrollmentOptions ofCode(String code) {
        Arguments.required(code, "code");
        return new EnrollmentOptions(
                Name.EMPTY, null, null, "", "", RefusedException.checking(() -> CodeText.parse(code)));
    }

    /** These options, with what their code fixes. Only the SDK calls this. */
    public EnrollmentOptions under(EnrollmentCode terms) {
        Arguments.required(terms, "terms");
        if (!(profile + issuer).isEmpty()) {
            throw new RefusedException(
                    ProblemCode.INVALID_REQUEST, "a code fixes the profile and the issuer, so give neither");
        }
        return new EnrollmentOptions(
                RefusedException.checking(
                        () -> Name.decode(terms.getSubjectDer().toByteArray())),
                following(terms.getSignatureAlgorithm(), signature),
                following(terms.getKemAlgorithm(), kem),
                terms.getProfile(),
                terms.getIssuer(),
                code,
                terms.getState() == CodeState.CODE_STATE_OPEN ? terms.getUserId() : "");
    }

    /** The CA would refuse a weaker KEM only once the invitation was spent. */
    private static @Nullable Algorithm following(String inviters, @Nullable Algorithm chosen) {
        if (inviters.isEmpty()) {
            return chosen;
        }
        return RefusedException.checking(() -> {
            Algorithm old = Catalogue.named(inviters);
            Algorithm next = chosen == null ? old : chosen;
            Downgrades.refuse(old, next);
            return next;
        });
    }

    public EnrollmentOptions withSignature(Algorithm signature) {
        Arguments.required(signature, "signature");
        RefusedException.checking(() -> signature.require(Algorithm.Kind.SIGNATURE));
        return new EnrollmentOptions(subject, signature, kem, profile, issuer, code);
    }

    public EnrollmentOptions withKem(Algorithm kem) {
        Arguments.required(kem, "kem");
        RefusedException.checking(() -> kem.require(Algorithm.Kind.KEM));
        return new EnrollmentOptions(subject, signature, kem, profile, issuer, code);
    }

    /** The identity certificate's profile. */
    public EnrollmentOptions withProfile(String profile) {
        Arguments.required(profile, "profile");
        return new EnrollmentOptions(subject, signature, kem, profile, issuer, code);
    }

    public EnrollmentOptions withIssuer(String issuer) {
        Arguments.required(issuer, "issuer");
        return new EnrollmentOptions(subject, signature, kem, profile, issuer, code);
    }

    public Name subject() {
        return subject;
    }

    public Algorithm signature() {
        return signature == null ? Catalogue.ML_DSA_65 : signature;
    }

    public Algorithm kem() {
        return kem == null ? Catalogue.ML_KEM_768 : kem;
    }

    /** Empty for the CA's default. */
    public String profile() {
        return profile;
    }

    /** Empty for the CA's default. */
    public String issuer() {
        return issuer;
    }

    /** Only the SDK calls this. */
    public @Nullable CodeText code() {
        return code;
    }

    /** The id of the user whom the code continues or invites a device of, if it is still open. Otherwise empty. Only the SDK calls this. */
    public String continuedUser() {
        return continuedUser;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof EnrollmentOptions that
                && subject.equals(that.subject)
                && signature().equals(that.signature())
                && kem().equals(that.kem())
                && profile.equals(that.profile)
                && issuer.equals(that.issuer);
    }

    @Override
    public int hashCode() {
        return subject.hashCode();
    }

    @Override
    public String toString() {
        return subject + " with " + signature() + " and " + kem() + (profile.isEmpty() ? "" : ", profile " + profile)
                + (issuer.isEmpty() ? "" : ", issuer " + issuer);
    }
}
