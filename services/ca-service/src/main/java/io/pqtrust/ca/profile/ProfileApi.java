package io.pqtrust.ca.profile;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ca.v1.ListProfilesResponse;
import io.pqtrust.api.ca.v1.Profile;
import io.pqtrust.api.ca.v1.ProfileServiceGrpc;
import io.pqtrust.api.ca.v1.SetProfileRequest;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
final class ProfileApi implements Api {
    private final Profiles profiles;

    ProfileApi(Profiles profiles) {
        this.profiles = profiles;
    }

    @Override
    public ServiceDescriptor service() {
        return ProfileServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(
                Rpc.of(
                        ProfileServiceGrpc.getListProfilesMethod(),
                        (request, call) -> ListProfilesResponse.newBuilder()
                                .addAllProfiles(profiles.all().values())
                                .build()),
                Rpc.of(
                        ProfileServiceGrpc.getGetProfileMethod(),
                        (request, call) ->
                                profiles.named(request.getName(), call).toProto()),
                Rpc.of(ProfileServiceGrpc.getSetProfileMethod(), this::set));
    }

    private Profile set(SetProfileRequest request, CallContext call) {
        call.caller().scope().requireEverything("change a profile, which every issuer uses");
        return profiles.set(
                request.getProfile().toBuilder().setName(request.getName()).build());
    }
}
