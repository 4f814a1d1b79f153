package io.pqtrust.pki.trust;

import com.google.protobuf.ByteString;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.record.v1.PermittedAddresses;
import io.pqtrust.api.record.v1.TrustList;
import io.pqtrust.api.record.v1.TrustedRoot;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.Name;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Gives default name limits to the roots of a new trust list that state none, so that no root is unconfined by
 * omission.
 */
final class RootConfinement {
    /** What a rollover puts after a root's CN. */
    private static final Pattern GENERATION = Pattern.compile(" G[0-9]+$");

    private final List<TrustedRoot> before;
    private final List<TrustedRoot> after;

    private RootConfinement(List<TrustedRoot> before, List<TrustedRoot> after) {
        this.before = before;
        this.after = after;
    }

    /** The roots in {@code unconfined} lose all limits. */
    static TrustList complete(List<TrustedRoot> before, TrustList next, List<Certificate> unconfined) {
        Map<ByteString, TrustedRoot> entries = new LinkedHashMap<>();
        next.getRootsList().forEach(root -> entries.merge(root.getCertificate(), root, RootConfinement::addedAgain));
        var confinement = new RootConfinement(before, List.copyOf(entries.values()));
        return next.toBuilder()
                .clearRoots()
                .addAllRoots(entries.values().stream()
                        .map(root -> unconfined.contains(certificate(root))
                                ? root.toBuilder().clearNames().clearAddresses().build()
                                : confinement.confined(root))
                        .toList())
                .build();
    }

    /** Merges two entries for one root. The fields that the second sets replace those of the first. */
    private static TrustedRoot addedAgain(TrustedRoot first, TrustedRoot second) {
        TrustedRoot.Builder merged = first.toBuilder();
        if (second.getNamesCount() > 0) {
            merged.clearNames();
        }
        if (second.hasAddresses()) {
            merged.clearAddresses();
        }
        return merged.mergeFrom(second).build();
    }

    private TrustedRoot confined(TrustedRoot root) {
        Optional<TrustedRoot> earlier = before.stream()
                .filter(other -> other.getCertificate().equals(root.getCertificate()))
                .findFirst()
                .or(() -> before.stream().filter(other -> succeeds(root, other)).reduce((older, newer) -> newer));
        TrustedRoot.Builder confined = root.toBuilder();
        if (root.getNamesCount() == 0) {
            confined.addAllNames(earlier.map(TrustedRoot::getNamesList).orElseGet(() -> List.of(ownName(root))));
        }
        if (!root.hasAddresses()) {
            if (earlier.filter(TrustedRoot::hasAddresses).isPresent()) {
                confined.setAddresses(earlier.get().getAddresses());
            } else if (earlier.isEmpty() || !earlier.get().getNamesList().equals(confined.getNamesList())) {
                confined.setAddresses(PermittedAddresses.getDefaultInstance());
            }
        }
        return confined.build();
    }

    /** Whether the root is a later generation of the same member's other one. */
    private static boolean succeeds(TrustedRoot root, TrustedRoot other) {
        Name subject = certificate(root).subject();
        return root.getOrganisation().equals(other.getOrganisation())
                && !stem(subject).matches(subject)
                && stem(subject).matches(stem(certificate(other).subject()));
    }

    private static Name stem(Name subject) {
        return subject.commonName()
                .map(common -> subject.withCommonName(GENERATION.matcher(common).replaceFirst("")))
                .orElse(subject);
    }

    /** A member chooses its root's subject, so that must not be a way to another member's name. */
    private ByteString ownName(TrustedRoot root) {
        Name subject = certificate(root).subject();
        Name own = subject.organisation();
        if (own.isEmpty()) {
            throw needsNames(subject, "has no O to be confined to");
        }
        for (TrustedRoot other : after) {
            if (!other.getOrganisation().equals(root.getOrganisation()) && goesBy(other, own)) {
                throw needsNames(subject, "shares " + own + " with a root of " + other.getOrganisation());
            }
        }
        return ByteString.copyFrom(own.der());
    }

    private static boolean goesBy(TrustedRoot root, Name organisation) {
        return certificate(root).subject().isWithin(organisation)
                || root.getNamesList().stream()
                        .anyMatch(name -> Name.decode(name.toByteArray()).isWithin(organisation));
    }

    private static ProblemException needsNames(Name root, String why) {
        return new ProblemException(
                ProblemCode.INVALID_REQUEST,
                "the root " + root + " " + why
                        + "; give the subjects that it may certify (--permitted-name), or allow it any (--allow-any-name)");
    }

    private static Certificate certificate(TrustedRoot root) {
        return Certificate.decode(root.getCertificate().toByteArray());
    }
}
