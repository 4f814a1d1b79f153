package io.pqtrust.kit.audit;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldOptions;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.ExtensionRegistry;
import io.pqtrust.api.Routes;
import io.pqtrust.api.kex.v1.KeyServiceGrpc;
import io.pqtrust.api.kex.v1.LoginByPasswordRequest;
import io.pqtrust.api.kex.v1.UserToken;
import io.pqtrust.api.v1.RouteProto;
import io.pqtrust.kit.serving.Rpc;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class SecretFieldsTest {
    /** Named like a secret, and none: problems' codes, public keys, and a key that is wrapped for the ledger. */
    private static final Set<String> PUBLIC = Set.of(
            "Attestation.code",
            "AttestationInput.public_key",
            "EnvelopeEntry.wrapped_key",
            "InvitationKey.public_key",
            "Outcome.code",
            "Proof.code",
            "Verification.code");

    @Test
    void whatever_is_named_like_a_secret_is_marked_or_known_to_be_public() throws IOException {
        Map<String, FieldDescriptorProto> fields = textFields();
        fields.values()
                .removeIf(field -> field.getOptions().getDebugRedact()
                        || !field.getName().matches("(.*_)?(password|passphrase|pin|token|secret|code|key|seed)"));

        assertThat(fields.keySet()).containsExactlyInAnyOrderElementsOf(PUBLIC);
    }

    @Test
    void every_password_is_marked_as_one_and_as_a_secret() throws IOException {
        assertThat(textFields().values())
                .filteredOn(field -> field.getName().contains("password")
                        || field.getOptions().getExtension(RouteProto.password))
                .isNotEmpty()
                .allMatch(field -> field.getOptions().getDebugRedact()
                        && field.getOptions().getExtension(RouteProto.password));
    }

    @Test
    void the_mark_keeps_a_field_out_of_an_entry_whatever_its_name() throws Exception {
        var name = FieldDescriptorProto.newBuilder().setType(FieldDescriptorProto.Type.TYPE_STRING);
        var type = DescriptorProto.newBuilder()
                .setName("Request")
                .addField(name.setName("name").setNumber(1).build())
                .addField(name.setName("id")
                        .setNumber(2)
                        .setOptions(FieldOptions.newBuilder().setDebugRedact(true)));
        Descriptor request = FileDescriptor.buildFrom(
                        FileDescriptorProto.newBuilder()
                                .setName("test.proto")
                                .addMessageType(type)
                                .build(),
                        new FileDescriptor[0])
                .findMessageTypeByName("Request");
        var message = DynamicMessage.newBuilder(request);
        request.getFields().forEach(field -> message.setField(field, "value"));
        var details = new AuditDetails();

        details.addAll("", message.build());

        assertThat(details).hasToString("name=value");
    }

    @Test
    void a_retry_is_identified_without_its_password() {
        var codec = Rpc.of(KeyServiceGrpc.getLoginByPasswordMethod(), (_, _) -> UserToken.getDefaultInstance())
                .operation()
                .idempotency()
                .orElseThrow();
        var login = LoginByPasswordRequest.newBuilder().setSerial("3fa1");

        assertThat(codec.identify(login.clone().setPassword("correct horse").build()))
                .isEqualTo(login.build().toByteArray());
    }

    private static Map<String, FieldDescriptorProto> textFields() throws IOException {
        ExtensionRegistry options = ExtensionRegistry.newInstance();
        RouteProto.registerAllExtensions(options);
        Map<String, FieldDescriptorProto> fields = new TreeMap<>();
        try (InputStream descriptors = Routes.class.getResourceAsStream("descriptors.binpb")) {
            FileDescriptorSet.parseFrom(descriptors, options).getFileList().stream()
                    .filter(file -> file.getPackage().startsWith("pqtrust."))
                    .flatMap(file -> file.getMessageTypeList().stream())
                    .forEach(message -> message.getFieldList()
                            .forEach(field -> fields.put(message.getName() + "." + field.getName(), field)));
        }
        fields.values()
                .removeIf(field -> field.getType() != FieldDescriptorProto.Type.TYPE_STRING
                        && field.getType() != FieldDescriptorProto.Type.TYPE_BYTES);
        return fields;
    }
}
