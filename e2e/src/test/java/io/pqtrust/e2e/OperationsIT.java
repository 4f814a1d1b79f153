package io.pqtrust.e2e;

import static io.pqtrust.client.Service.CA;
import static io.pqtrust.client.Service.KEX;
import static io.pqtrust.client.Service.LEDGER;
import static io.pqtrust.e2e.Timeouts.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.ServiceDescriptor;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.grpc.reflection.v1.ServerReflectionRequest;
import io.grpc.reflection.v1.ServerReflectionResponse;
import io.grpc.reflection.v1.ServiceResponse;
import io.pqtrust.api.Routes;
import io.pqtrust.api.ca.v1.CertificateServiceGrpc;
import io.pqtrust.api.ca.v1.EnrollmentServiceGrpc;
import io.pqtrust.api.ca.v1.IssuerServiceGrpc;
import io.pqtrust.api.kex.v1.ExchangeServiceGrpc;
import io.pqtrust.api.kex.v1.LoginServiceGrpc;
import io.pqtrust.api.kex.v1.PrekeyServiceGrpc;
import io.pqtrust.api.kex.v1.UserServiceGrpc;
import io.pqtrust.api.ledger.v1.LedgerServiceGrpc;
import io.pqtrust.api.v1.Route;
import io.pqtrust.client.Protocol;
import io.pqtrust.client.Service;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** What each service shows to its operators and their tools, without a token. */
@StackTest
class OperationsIT {
    private final Stack stack;

    OperationsIT(Stack stack) {
        this.stack = stack;
    }

    @ParameterizedTest
    @EnumSource
    void health_is_up(Service service) {
        for (String probe : List.of("", "/liveness", "/readiness")) {
            assertThat(stack.anonymous(service).get("/actuator/health" + probe).status())
                    .as(probe)
                    .isEqualTo(200);
        }
        assertThat(stack.anonymous(service)
                        .with("Accept", "application/json")
                        .get("/actuator/health")
                        .json(200)
                        .at("/components/db/status")
                        .stringValue())
                .isEqualTo("UP");
    }

    @ParameterizedTest
    @EnumSource
    void metrics_are_in_prometheus_format(Service service) {
        Rest.Answer metrics = new Rest(stack.setting("PQTRUST_" + service.name() + "_METRICS_URL"), Map.of()).get("");

        assertThat(metrics.status()).isEqualTo(200);
        assertThat(metrics.header("Content-Type")).startsWith("text/plain");
        assertThat(metrics.body())
                .contains("# TYPE jvm_memory_used_bytes gauge", "# TYPE pqtrust_crypto_duration_seconds histogram")
                .containsPattern("(?m)^pqtrust_crypto_engine_info\\{.*engine=\"(native|bouncycastle)\".*} 1")
                .containsPattern(
                        "(?m)^" + (service == LEDGER ? "pqtrust_ledger_pending" : "pqtrust_outbox_depth") + "\\S* \\d");
    }

    @ParameterizedTest
    @EnumSource
    void openapi_describes_every_operation(Service service) {
        JsonNode document = stack.anonymous(service).get("/v3/api-docs").json(200);

        assertThat(document.at("/openapi").stringValue()).startsWith("3.");
        for (ServiceDescriptor api : apis(service)) {
            for (MethodDescriptor<?, ?> method : api.getMethods()) {
                Route route = Routes.of(method);
                JsonNode operation = document.required("paths")
                        .required(route.getPath())
                        .required(route.getMethod().toLowerCase(Locale.ROOT));
                assertThat(operation.at("/description").stringValue())
                        .as(route.getPath())
                        .isNotBlank();
                assertThat(operation.at("/responses").propertyNames())
                        .contains(String.valueOf(Routes.successStatus(route)));
            }
        }
        assertThat(document.findValuesAsString("$ref"))
                .isNotEmpty()
                .allSatisfy(reference -> assertThat(
                                document.at(reference.substring(1)).isObject())
                        .as(reference)
                        .isTrue());
    }

    @ParameterizedTest
    @EnumSource
    void grpc_health_is_serving(Service service) {
        ManagedChannel channel = channel(service);
        try {
            var health = HealthGrpc.newBlockingStub(channel).withDeadlineAfter(Timeouts.LIMIT);
            // The service copies its health to gRPC at intervals.
            await("SERVING")
                    .untilAsserted(() -> assertThat(health.check(HealthCheckRequest.getDefaultInstance())
                                    .getStatus())
                            .isEqualTo(ServingStatus.SERVING));
        } finally {
            channel.shutdownNow();
        }
    }

    @ParameterizedTest
    @EnumSource
    void grpc_reflection_describes_every_api(Service service) throws Exception {
        assertThat(reflect(service, ServerReflectionRequest.newBuilder().setListServices(""))
                        .getListServicesResponse()
                        .getServiceList())
                .extracting(ServiceResponse::getName)
                .containsAll(
                        apis(service).stream().map(ServiceDescriptor::getName).toList());
        for (ServiceDescriptor api : apis(service)) {
            ByteString file = reflect(
                            service, ServerReflectionRequest.newBuilder().setFileContainingSymbol(api.getName()))
                    .getFileDescriptorResponse()
                    .getFileDescriptorProto(0);
            FileDescriptorProto described = FileDescriptorProto.parseFrom(file);
            assertThat(described.getServiceList())
                    .extracting(found -> described.getPackage() + "." + found.getName())
                    .contains(api.getName());
        }
    }

    private ServerReflectionResponse reflect(Service service, ServerReflectionRequest.Builder request)
            throws Exception {
        ManagedChannel channel = channel(service);
        try {
            var call = ServerReflectionGrpc.newBlockingV2Stub(channel)
                    .withDeadlineAfter(Timeouts.LIMIT)
                    .serverReflectionInfo();
            call.write(request.build());
            call.halfClose();
            return call.read();
        } finally {
            channel.shutdownNow();
        }
    }

    private ManagedChannel channel(Service service) {
        return Grpc.newChannelBuilder(
                        stack.setting(service.variable(Protocol.GRPC)), InsecureChannelCredentials.create())
                .build();
    }

    private static List<ServiceDescriptor> apis(Service service) {
        return switch (service) {
            case CA ->
                List.of(
                        CertificateServiceGrpc.getServiceDescriptor(),
                        EnrollmentServiceGrpc.getServiceDescriptor(),
                        IssuerServiceGrpc.getServiceDescriptor());
            case KEX ->
                List.of(
                        LoginServiceGrpc.getServiceDescriptor(),
                        UserServiceGrpc.getServiceDescriptor(),
                        ExchangeServiceGrpc.getServiceDescriptor(),
                        PrekeyServiceGrpc.getServiceDescriptor());
            case LEDGER -> List.of(LedgerServiceGrpc.getServiceDescriptor());
        };
    }
}
