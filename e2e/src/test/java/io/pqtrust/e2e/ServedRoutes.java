package io.pqtrust.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Empty;
import com.google.protobuf.Message;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.grpc.reflection.v1.ServerReflectionRequest;
import io.grpc.reflection.v1.ServerReflectionResponse;
import io.grpc.reflection.v1.ServiceResponse;
import io.pqtrust.api.Headers;
import io.pqtrust.api.Json;
import io.pqtrust.api.ca.v1.CreateCustodyRequest;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.Service;
import io.pqtrust.pki.record.Records;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** All that a running service says that it serves, and empty requests to it, which show who is let in. */
final class ServedRoutes implements AutoCloseable {
    /** The problem code and detail of a refusal. Both are empty for a success. */
    record Reply(String code, String detail) {
        static final Reply SUCCESS = new Reply("", "");
    }

    /** This operation's handler decides whom it admits, and only a request with its required field gets that far. */
    private static final CreateCustodyRequest CUSTODY =
            CreateCustodyRequest.newBuilder().setPassword("short").build();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Rest rest;
    private final ManagedChannel channel;

    ServedRoutes(Stack stack, Service service) {
        rest = stack.anonymous(service);
        channel = Grpc.newChannelBuilder(
                        stack.setting(service.variable(Protocol.GRPC)), InsecureChannelCredentials.create())
                .build();
    }

    /** From the OpenAPI document: each method and path, with the name of its RPC. */
    Map<String, String> routes() {
        Map<String, String> routes = new TreeMap<>();
        rest.get("/v3/api-docs")
                .json(200)
                .required("paths")
                .forEachEntry((path, methods) -> methods.forEachEntry((method, operation) -> routes.put(
                        method.toUpperCase(Locale.ROOT) + " " + path,
                        operation.required("operationId").stringValue())));
        return routes;
    }

    /** From reflection: each RPC's name, with its full name. gRPC's own health and reflection are left out. */
    Map<String, String> rpcs() throws StatusException, InterruptedException {
        Map<String, String> rpcs = new TreeMap<>();
        for (ServiceResponse api : reflect(ServerReflectionRequest.newBuilder().setListServices(""))
                .getListServicesResponse()
                .getServiceList()) {
            if (api.getName().startsWith("grpc.")) {
                continue;
            }
            ByteString bytes = reflect(ServerReflectionRequest.newBuilder().setFileContainingSymbol(api.getName()))
                    .getFileDescriptorResponse()
                    .getFileDescriptorProto(0);
            Records.stored(FileDescriptorProto.parser(), bytes.toByteArray()).getServiceList().stream()
                    .filter(declared -> api.getName().endsWith("." + declared.getName()))
                    .flatMap(declared -> declared.getMethodList().stream())
                    .forEach(rpc -> assertThat(rpcs.put(rpc.getName(), api.getName() + "/" + rpc.getName()))
                            .as("another RPC named %s", rpc.getName())
                            .isNull());
        }
        return rpcs;
    }

    /** Reads no more than the status of a success, which may be an endless stream. */
    Reply overRest(String route, Optional<String> token) throws IOException, InterruptedException {
        String[] parts = route.split(" ", 2);
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create(rest.base() + parts[1].replaceAll("\\{\\w+}", "nothing")))
                .method(
                        parts[0],
                        route.equals("POST /v1/enrollments/custody")
                                ? HttpRequest.BodyPublishers.ofByteArray(Json.print(CUSTODY))
                                : HttpRequest.BodyPublishers.noBody())
                .timeout(Timeouts.LIMIT);
        token.ifPresent(text -> request.header("Authorization", "Bearer " + text));
        HttpResponse<InputStream> response = http.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
        try (InputStream body = response.body()) {
            if (response.statusCode() < 300) {
                return Reply.SUCCESS;
            }
            JsonNode problem = JsonMapper.shared().readTree(body);
            return new Reply(
                    problem.required("code").stringValue(),
                    problem.required("detail").stringValue());
        }
    }

    /** An empty message is every request's encoding of nothing. Only a call that is let in sends headers. */
    Reply overGrpc(String fullName, Optional<String> token) {
        var empty = ProtoUtils.marshaller(Empty.getDefaultInstance());
        Message request = fullName.endsWith("/CreateCustody") ? CUSTODY : Empty.getDefaultInstance();
        ClientCall<Message, Empty> call = channel.newCall(
                MethodDescriptor.newBuilder(ProtoUtils.marshaller(request.getDefaultInstanceForType()), empty)
                        .setType(MethodDescriptor.MethodType.SERVER_STREAMING)
                        .setFullMethodName(fullName)
                        .build(),
                CallOptions.DEFAULT.withDeadlineAfter(Timeouts.LIMIT));
        var headers = new Metadata();
        token.ifPresent(text -> headers.put(Headers.AUTHORIZATION, "Bearer " + text));
        var reply = new CompletableFuture<Reply>();
        call.start(
                new ClientCall.Listener<>() {
                    @Override
                    public void onHeaders(Metadata received) {
                        reply.complete(Reply.SUCCESS);
                    }

                    @Override
                    public void onClose(Status status, Metadata trailers) {
                        if (trailers.containsKey(Headers.PROBLEM_CODE)) {
                            reply.complete(new Reply(trailers.get(Headers.PROBLEM_CODE), status.getDescription()));
                        } else {
                            reply.completeExceptionally(status.asException());
                        }
                    }
                },
                headers);
        call.sendMessage(request);
        call.halfClose();
        call.request(1);
        try {
            return reply.join();
        } finally {
            call.cancel("answered", null);
        }
    }

    private ServerReflectionResponse reflect(ServerReflectionRequest.Builder request)
            throws StatusException, InterruptedException {
        var call = ServerReflectionGrpc.newBlockingV2Stub(channel)
                .withDeadlineAfter(Timeouts.LIMIT)
                .serverReflectionInfo();
        call.write(request.build());
        call.halfClose();
        return call.read();
    }

    @Override
    public void close() {
        channel.shutdownNow();
        http.shutdownNow();
    }
}
