package io.pqtrust.pki.x509;

import static java.util.Objects.requireNonNull;

import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.PublicKey;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x500.AttributeTypeAndValue;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.KeyUsage;

/** The rules of RFC 5280 that a request, a profile or an outside CA could make a draft break. */
record Conformance(Name subject, PublicKey key, Instant notBefore, Instant notAfter, Extensions extensions) {
    private static final char UNDECODABLE = 0xFFFD;

    /** The upper bounds of its appendix A, in characters. */
    private static final Map<ASN1ObjectIdentifier, Integer> LONGEST = Map.of(
            BCStyle.CN, 64,
            BCStyle.O, 64,
            BCStyle.OU, 64,
            BCStyle.T, 64,
            BCStyle.SERIALNUMBER, 64,
            BCStyle.L, 128,
            BCStyle.ST, 128,
            BCStyle.PSEUDONYM, 128,
            BCStyle.EmailAddress, 255);

    void requireUnder(List<Certificate> issuers) {
        if (subject.isEmpty() && !new CertifiedNames(subject, key, extensions).hasOnlyAltNames()) {
            throw new ProblemException(
                    ProblemCode.INVALID_NAME, "the request has no subject; give it one, such as CN=Alice,O=Example");
        }
        if (Arrays.stream(subject.asn1().getRDNs()).anyMatch(rdn -> rdn.size() == 0)) {
            throw badName("a part of the subject has no attribute");
        }
        subject.attributes().forEach(this::requireWellFormed);
        if (!notBefore.isBefore(notAfter)) {
            throw violation("the certificate would expire before it starts");
        }
        requireUsageFitsKey();
        IssuerLimits.enforce(subject, extensions, issuers);
    }

    private void requireUsageFitsKey() {
        KeyUsage usage = requireNonNull(KeyUsage.fromExtensions(extensions));
        boolean kem = key.algorithm().kind() == Algorithm.Kind.KEM;
        if (kem
                ? !usage.equals(new KeyUsage(KeyUsage.keyEncipherment))
                : (usage.hasUsages(KeyUsage.keyEncipherment) && !Usage.KEY_ENCIPHERMENT.suits(key))) {
            throw violation(
                    "keyEncipherment is the one usage of a KEM key, and of signing keys only RSA may have it; this key is "
                            + key.algorithm());
        }
        if (Arrays.stream(Usage.values()).noneMatch(any -> usage.hasUsages(any.bit))) {
            throw violation("a certificate needs at least one key usage");
        }
        if (usage.hasUsages(KeyUsage.keyCertSign) != ExtensionValues.isCa(extensions)) {
            throw violation("keyCertSign is a usage of every CA and of nothing else");
        }
    }

    private void requireWellFormed(AttributeTypeAndValue attribute) {
        String value = Name.text(attribute);
        String type = NameAttributes.printed(attribute.getType());
        int length = value.codePointCount(0, value.length());
        int longest = LONGEST.getOrDefault(attribute.getType(), Name.MAX_BYTES);
        if (value.isBlank() || value.chars().anyMatch(Character::isISOControl)) {
            throw badName("the " + type + " of " + subject + " is empty, or holds a control character");
        }
        if (!Name.isText(attribute) && LONGEST.containsKey(attribute.getType())) {
            throw badName("the " + type + " of " + subject + " is not text; encode it as a UTF8String");
        }
        if (value.indexOf(UNDECODABLE) >= 0) {
            throw badName("the " + type + " of " + subject
                    + " has letters that were read in the wrong encoding; use a UTF-8 locale, such as LC_ALL=C.UTF-8");
        }
        if (!Name.canHold(attribute.getValue(), value)) {
            throw badName(
                    "the " + type + " of " + subject
                            + " has a character that its kind of string does not allow; make the request with UTF8Strings, as `openssl req -utf8` does");
        }
        if (attribute.getType().equals(BCStyle.EmailAddress) && !AltName.isMailbox(value)) {
            throw badName("\"" + value + "\" is not an email address");
        }
        if (length > longest) {
            throw badName(
                    "RFC 5280 allows a subject's " + type + " " + longest + " characters, and this one has " + length);
        }
        if (attribute.getType().equals(BCStyle.C) && !value.matches("[A-Za-z]{2}")) {
            throw badName("a subject's C is a country's two letters, such as DE, and not \"" + value + "\"");
        }
    }

    private static ProblemException badName(String detail) {
        return new ProblemException(ProblemCode.INVALID_NAME, detail);
    }

    private static ProblemException violation(String detail) {
        return new ProblemException(ProblemCode.POLICY_VIOLATION, detail);
    }
}
