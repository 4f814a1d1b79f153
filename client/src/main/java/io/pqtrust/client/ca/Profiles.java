package io.pqtrust.client.ca;

import io.pqtrust.api.Arguments;
import io.pqtrust.api.ca.v1.GetProfileRequest;
import io.pqtrust.api.ca.v1.ListProfilesRequest;
import io.pqtrust.api.ca.v1.Profile;
import io.pqtrust.api.ca.v1.ProfileServiceGrpc;
import io.pqtrust.api.ca.v1.SetProfileRequest;
import io.pqtrust.client.internal.transport.Connection;
import java.util.List;

/** An operator's calls about certificate profiles. */
public final class Profiles {
    private final Connection ca;

    /** Only the SDK calls this. */
    public Profiles(Connection ca) {
        this.ca = ca;
    }

    /** Every profile, by name. */
    public List<Profile> list() {
        return ca.callAsOperator(ProfileServiceGrpc.getListProfilesMethod(), ListProfilesRequest.getDefaultInstance())
                .getProfilesList();
    }

    public Profile get(String name) {
        Arguments.required(name, "name");
        return ca.callAsOperator(
                ProfileServiceGrpc.getGetProfileMethod(),
                GetProfileRequest.newBuilder().setName(name).build());
    }

    /** Makes or replaces the profile of that name. What it has issued stays valid. */
    public Profile set(Profile profile) {
        Arguments.required(profile, "profile");
        return ca.callAsOperator(
                ProfileServiceGrpc.getSetProfileMethod(),
                SetProfileRequest.newBuilder()
                        .setName(profile.getName())
                        .setProfile(profile)
                        .build());
    }
}
