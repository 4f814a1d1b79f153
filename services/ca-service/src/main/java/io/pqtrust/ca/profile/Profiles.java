package io.pqtrust.ca.profile;

import io.pqtrust.api.Json;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.Anchoring;
import io.pqtrust.api.ca.v1.ListProfilesResponse;
import io.pqtrust.api.ca.v1.Profile;
import io.pqtrust.crypto.Algorithm;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.database.RevisionCache;
import io.pqtrust.kit.database.Revisions;
import io.pqtrust.pki.record.Records;
import io.pqtrust.pki.x509.NamePatterns;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The built-in profiles, under whatever the operator has set. A change holds on all replicas at once. */
@Component
public final class Profiles {
    private static final int MAX_PROFILES = 500;

    private final JdbcClient jdbc;
    private final Map<String, ProfileRules> builtIn = new TreeMap<>();

    private final RevisionCache<String, ProfileRules> byName;

    Profiles(JdbcClient jdbc, Revisions revisions) throws IOException {
        byName = revisions.cache(Revisions.RULES);
        this.jdbc = jdbc;
        var listed = ListProfilesResponse.newBuilder();
        Json.merge(
                new ClassPathResource("built-in.json", Profiles.class).getContentAsByteArray(),
                listed,
                Json.Unknown.REFUSE);
        listed.getProfilesList().forEach(profile -> builtIn.put(profile.getName(), new ProfileRules(profile)));
    }

    /** An empty name picks the default. */
    public ProfileRules named(String name, CallContext call) {
        return byName.get(name.isEmpty() ? ProfileRules.DEFAULT : name, this::read, call);
    }

    private ProfileRules read(String name) {
        return find(name)
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNKNOWN_PROFILE,
                        "there is no profile \"" + name + "\"; the profiles are " + all().keySet()));
    }

    /** Refuses a key for a certificate of this profile; or if it is a KEM key, for the KEM certificate of that one's holder. */
    public void requirePermitted(String name, Algorithm key, CallContext call) {
        ProfileRules profile = named(name, call);
        if (key.kind() == Algorithm.Kind.SIGNATURE) {
            profile.requirePermitted(key);
        } else if (profile.isIdentity() || name.equals(ProfileRules.KEM)) {
            named(ProfileRules.KEM, call).requirePermitted(key);
        } else {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    "the profile " + name
                            + " is not for users, so its holder gets no KEM certificate; ask for a certificate for the signing key alone");
        }
    }

    SortedMap<String, Profile> all() {
        SortedMap<String, Profile> all = new TreeMap<>();
        builtIn.forEach((name, rules) -> all.put(name, rules.toProto()));
        jdbc.sql("SELECT profile, anchoring_chosen FROM profiles")
                .query(Profiles::stored)
                .list()
                .forEach(rules -> all.put(rules.name(), rules.toProto()));
        return all;
    }

    Profile set(Profile given) {
        Profile profile = new ProfileRules(given).toProto();
        Optional<Profile> earlier = find(profile.getName()).map(ProfileRules::toProto);
        // A renewal keeps its certificate's names and its profile, which must then still fit each other.
        if (earlier.filter(
                        old -> old.getKind() != profile.getKind() || old.getPseudonymous() != profile.getPseudonymous())
                .isPresent()) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION,
                    "a profile's kind, and whether it is pseudonymous, cannot change; make a new profile");
        }
        if (earlier.isEmpty() && all().size() >= MAX_PROFILES) {
            throw new ProblemException(
                    ProblemCode.POLICY_VIOLATION, "there may be at most " + MAX_PROFILES + " profiles");
        }
        jdbc.sql("""
                        INSERT INTO profiles (name, profile, anchoring_chosen) VALUES (?, ?, true)
                        ON CONFLICT (name) DO UPDATE SET profile = excluded.profile, anchoring_chosen = true""").params(profile.getName(), profile.toByteArray()).update();
        return profile;
    }

    private Optional<ProfileRules> find(String name) {
        return jdbc.sql("SELECT profile, anchoring_chosen FROM profiles WHERE name = ?")
                .param(name)
                .query(Profiles::stored)
                .optional()
                .or(() -> Optional.ofNullable(builtIn.get(name)));
    }

    /** Where full anchoring was only an earlier release's default, today's default applies. */
    private static ProfileRules stored(ResultSet row, int index) throws SQLException {
        Profile saved = Records.stored(Profile.parser(), row.getBytes("profile"));
        Profile profile = saved.toBuilder()
                .clearPermittedNames()
                .addAllPermittedNames(
                        NamePatterns.stored(saved.getPermittedNamesList()).texts())
                .build();
        boolean isOldDefault =
                profile.getAnchoring() == Anchoring.ANCHORING_FULL && !row.getBoolean("anchoring_chosen");
        return new ProfileRules(
                isOldDefault ? profile.toBuilder().clearAnchoring().build() : profile);
    }
}
