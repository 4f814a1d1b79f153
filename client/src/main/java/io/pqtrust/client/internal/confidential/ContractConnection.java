package io.pqtrust.client.internal.confidential;

import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.Timestamps;
import io.pqtrust.api.confidential.v1.Call;
import io.pqtrust.api.confidential.v1.Channel;
import io.pqtrust.api.confidential.v1.ChannelServiceGrpc;
import io.pqtrust.api.confidential.v1.GetChannelRequest;
import io.pqtrust.api.record.v1.Signed;
import io.pqtrust.client.NotAnchoredException;
import io.pqtrust.client.RefusedException;
import io.pqtrust.client.Session;
import io.pqtrust.client.UnreachableException;
import io.pqtrust.client.internal.Settings;
import io.pqtrust.client.internal.transport.Connection;
import io.pqtrust.client.internal.trust.PinnedTrust;
import io.pqtrust.pki.record.Purpose;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Calls the confidential contracts of one channel, through ledger-adapter. */
public final class ContractConnection {
    private final Connection adapter;
    private final Settings settings;
    private final String name;
    private volatile @Nullable Channel known;

    public ContractConnection(Connection adapter, Settings settings, String name) {
        this.adapter = adapter;
        this.settings = settings;
        this.name = name;
    }

    /** Refuses an answer that contradicts the signed data in it. */
    public static void requireConsistent(boolean holds, String what) {
        if (!holds) {
            throw new RefusedException(ProblemCode.UNTRUSTED, "ledger-adapter answered with " + what);
        }
    }

    /** Runs a write whose id only this process knows, and gives that id with a failure after which it may have committed. */
    public static <T> T withRecordId(String kind, Object id, Supplier<T> write) {
        try {
            return write.get();
        } catch (UnreachableException e) {
            throw new NotAnchoredException(
                    id.toString(), kind + " " + id + " may or may not have been recorded: " + e.getMessage(), e);
        }
    }

    public boolean isConfigured() {
        return adapter.isConfigured();
    }

    public ContractConnection on(String channel) {
        return new ContractConnection(adapter, settings, channel);
    }

    /**
     * The channel as ledger-adapter describes it, unverified. A false consortium id only gets the signed request
     * rejected.
     */
    public Channel channel() {
        Channel channel = known;
        if (channel == null) {
            channel = call(
                    ChannelServiceGrpc.getGetChannelMethod(),
                    GetChannelRequest.newBuilder().setName(name).build());
            requireConsistent(name.isEmpty() || name.equals(channel.getName()), "another channel than " + name);
            known = channel;
        }
        return channel;
    }

    public Instant now() {
        return settings.clock().instant();
    }

    public PinnedTrust trust() {
        return PinnedTrust.read(settings);
    }

    public Call callBy(Session user) {
        return Call.newBuilder()
                .setChannel(channel().getName())
                .setSigner(user.renewedWallet().identity().registration().ref().toId())
                .setTime(Timestamps.of(now()))
                .build();
    }

    public Signed sign(Purpose purpose, Message request, Session user) {
        return purpose.sign(channel().getConsortium(), request, user.user().identityKey());
    }

    /** Requires TLS or loopback, as for a token: documents, ciphertexts and signed requests are confidential too. */
    public <Q extends Message, R extends Message> R call(MethodDescriptor<Q, R> method, Q request) {
        adapter.requireConfidential();
        return adapter.callAsAnyone(method, request);
    }
}
