package io.pqtrust.ca.erasure;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.ca.v1.CreateErasureOrderRequest;
import io.pqtrust.api.ca.v1.ErasureOrder;
import io.pqtrust.api.ca.v1.ErasureOrderServiceGrpc;
import io.pqtrust.api.confidential.v1.Call;
import io.pqtrust.api.confidential.v1.VaultErasure;
import io.pqtrust.ca.issuer.ConsortiumId;
import io.pqtrust.ca.issuer.IssuerKey;
import io.pqtrust.ca.issuer.Issuers;
import io.pqtrust.ca.store.CaRegistry;
import io.pqtrust.ca.store.FormerUsers;
import io.pqtrust.ca.store.FormerUsers.FormerUser;
import io.pqtrust.ca.store.StoredCertificate;
import io.pqtrust.kit.call.CallContext;
import io.pqtrust.kit.serving.Api;
import io.pqtrust.kit.serving.Rpc;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.record.Purpose;
import io.pqtrust.pki.vault.VaultId;
import io.pqtrust.pki.x509.Serial;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/**
 * Signs orders to erase a leaver's vault records. Only the CA knows all of a user's identities, and its signature is
 * post-quantum where the adapter's is not.
 */
@Component
final class ErasureOrderApi implements Api {
    private static final int MAX_IDENTITIES = 64;
    private static final int MAX_RECORDS = 1000;

    private final FormerUsers users;
    private final Issuers issuers;
    private final CaRegistry registry;
    private final ConsortiumId consortium;
    private final Clock clock;

    ErasureOrderApi(FormerUsers users, Issuers issuers, CaRegistry registry, ConsortiumId consortium, Clock clock) {
        this.users = users;
        this.issuers = issuers;
        this.registry = registry;
        this.consortium = consortium;
        this.clock = clock;
    }

    @Override
    public ServiceDescriptor service() {
        return ErasureOrderServiceGrpc.getServiceDescriptor();
    }

    @Override
    public List<Rpc<?, ?>> rpcs() {
        return List.of(Rpc.inserting(ErasureOrderServiceGrpc.getCreateErasureOrderMethod(), this::create));
    }

    private ErasureOrder create(CreateErasureOrderRequest request, CallContext call) {
        if (!request.getChannel().matches("[\\w.-]{1,249}") || request.getRecordsCount() > MAX_RECORDS) {
            throw new ProblemException(
                    ProblemCode.INVALID_REQUEST,
                    "an order needs a channel's name, and may name up to " + MAX_RECORDS + " records");
        }
        FormerUser user =
                users.guard(Serial.parse(request.getSerial()), call.caller().scope(), call);
        List<String> records =
                request.getRecordsList().stream().map(id -> ownedBy(user, id)).toList();
        IssuerKey signer = signerFor(user, call);
        VaultErasure order = VaultErasure.newBuilder()
                .setCall(Call.newBuilder()
                        .setChannel(request.getChannel())
                        .setSigner(signer.registration().ref().toId())
                        .setTime(Timestamps.of(clock.instant())))
                .setUserId(user.id().toString())
                .addAllIdentities(user.identities().reversed().stream()
                        // A device that has not renewed lately may outlast one that has.
                        .sorted(Comparator.comparing((StoredCertificate identity) ->
                                        identity.certificate().notAfter())
                                .reversed())
                        .limit(MAX_IDENTITIES)
                        .map(identity -> identity.registration().ref().toId())
                        .toList())
                .addAllRecords(records)
                .setDryRun(request.getDryRun())
                .build();
        call.audit("channel", request.getChannel());
        call.audit("records", records.isEmpty() ? "all" : String.join(" ", records));
        return ErasureOrder.newBuilder()
                .setSubject(user.newest().metadata().holder().toString())
                .setUserId(user.id().toString())
                .setOrder(Purpose.VAULT_ERASURE.sign(consortium.value(), order, signer.signer()))
                .build();
    }

    private static String ownedBy(FormerUser user, String record) {
        VaultId id = VaultId.parse(record);
        if (!id.belongsTo(user.id())) {
            throw new ProblemException(ProblemCode.NOT_A_PARTY, "vault record " + id + " is not this user's");
        }
        return id.toString();
    }

    /** The user's own issuer may have been revoked, or have expired, with the user. */
    private IssuerKey signerFor(FormerUser user, CallContext call) {
        return Stream.concat(
                        Stream.of(issuers.named(user.newest().issuer(), call)),
                        issuers.allKeys(call).reversed().stream())
                .filter(key -> registry.isListed(key.registration(), call))
                .filter(key -> Problems.refusal(() -> registry.requireGood(key.registration(), call))
                        .isEmpty())
                .findFirst()
                .orElseThrow(() -> new ProblemException(
                        ProblemCode.UNKNOWN_ISSUER,
                        "this CA has no good issuer under a root of the trust list, so none can sign the order"));
    }
}
