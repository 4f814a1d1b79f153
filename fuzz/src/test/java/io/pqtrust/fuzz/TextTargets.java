package io.pqtrust.fuzz;

import static io.pqtrust.fuzz.Target.attempt;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.pqtrust.api.DurationText;
import io.pqtrust.api.FieldText;
import io.pqtrust.api.Json;
import io.pqtrust.api.ProblemException;
import io.pqtrust.api.ca.v1.IssueCertificateRequest;
import io.pqtrust.api.record.v1.Evidence;
import io.pqtrust.api.record.v1.LedgerRecord;
import io.pqtrust.api.record.v1.Status;
import io.pqtrust.api.record.v1.TrustList;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.pki.Problems;
import io.pqtrust.pki.attest.AttestationId;
import io.pqtrust.pki.attest.DocumentDigest;
import io.pqtrust.pki.envelope.EnvelopeId;
import io.pqtrust.pki.proof.Challenge;
import io.pqtrust.pki.record.CertificateRef;
import io.pqtrust.pki.record.CodeText;
import io.pqtrust.pki.vault.VaultId;
import io.pqtrust.pki.x509.AltName;
import io.pqtrust.pki.x509.Certificate;
import io.pqtrust.pki.x509.KeyPurpose;
import io.pqtrust.pki.x509.Name;
import io.pqtrust.pki.x509.NamePatterns;
import io.pqtrust.pki.x509.NameQuery;
import io.pqtrust.pki.x509.Serial;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** What people type, and JSON. */
final class TextTargets {
    private static final List<Function<String, Object>> PARSERS = List.of(
            text -> same(Serial.parse(text), Serial::parse),
            text -> same(AltName.parse(text), AltName::parse),
            text -> same(KeyPurpose.parse(text), KeyPurpose::parse),
            text -> same(CertificateRef.parse(text), CertificateRef::parse),
            text -> same(EnvelopeId.parse(text), EnvelopeId::parse),
            text -> same(VaultId.parse(text), VaultId::parse),
            text -> same(AttestationId.parse(text), AttestationId::parse),
            text -> same(DocumentDigest.parse(text), DocumentDigest::parse),
            text -> same(Catalogue.named(text), Catalogue::named),
            text -> CodeText.parse(text).caAddress(),
            text -> new Challenge(text, "0".repeat(16)).locator(),
            text -> NameQuery.parse(text).terms(),
            text -> NamePatterns.of(List.of(text)).includes(NamePatterns.of(List.of(text))),
            DurationText::parse);

    private TextTargets() {}

    static List<Target> all(Certificate root) {
        return List.of(
                Target.of(
                        "name-text",
                        Target.texts(
                                "C=DE, O=\"Müller, GmbH\",OU=a\\,b+L=\\4b,CN=Zoë\\ ",
                                "/DC=example/CN=a\\/b/E=a@b.example",
                                "2.5.4.3=#0c0141,SERIALNUMBER=12,DateOfBirth=20000101000000Z"),
                        input -> name(new String(input, UTF_8))),
                Target.of(
                        "short-text",
                        Target.texts(
                                "0x00:AB:cd",
                                "DNS:*.a.example",
                                "IP:2001:db8::1",
                                "IP:192.0.2.1",
                                "email:a.b@a.example",
                                "URI:https://u@a.example:1/x?y",
                                "serverAuth",
                                "1.2.3",
                                "01/" + "ab".repeat(32),
                                "ab".repeat(16),
                                "ab".repeat(32),
                                "id-ml-dsa-65",
                                "RSA-1024",
                                "O=Bank *",
                                "90s",
                                CodeText.random(root, URI.create("https://ca.example"))
                                        .reveal()),
                        input -> PARSERS.forEach(parser ->
                                attempt(() -> assertThat(parser.apply(new String(input, UTF_8)))
                                        .isNotNull()))),
                json());
    }

    /** Clients send a name as it prints. Only a value that was given in hex may be one that its attribute's text cannot be. */
    private static void name(String text) {
        Name name = Name.parse(text);
        X509Targets.use(name);
        Optional<ProblemException> refusal =
                Problems.refusal(() -> assertThat(Name.parse(name.toString()).matches(name))
                        .as("%s is read back", name)
                        .isTrue());
        assertThat(refusal.filter(problem -> !text.contains("#"))).isEmpty();
    }

    private static <T> T same(T value, Function<String, T> parser) {
        assertThat(Problems.refusal(
                        () -> assertThat(parser.apply(value.toString())).isEqualTo(value)))
                .isEmpty();
        return value;
    }

    /** Between them these messages have every kind of field. */
    private static Target json() {
        List<Message> types = Stream.of(
                        IssueCertificateRequest.getDefaultInstance(),
                        Evidence.getDefaultInstance(),
                        Status.getDefaultInstance(),
                        TrustList.getDefaultInstance(),
                        LedgerRecord.getDefaultInstance())
                .map(TextTargets::filled)
                .toList();
        return new Target("json", types.stream().map(Json::print).toList(), List.of(), input -> {
            for (Message type : types) {
                for (Json.Unknown unknown : Json.Unknown.values()) {
                    Message.Builder read = type.newBuilderForType();
                    if (Problems.refusal(() -> Json.merge(input, read, unknown)).isEmpty()) {
                        Message.Builder again = type.newBuilderForType();
                        Json.merge(Json.print(read.build()), again, Json.Unknown.REFUSE);
                        assertThat(again.build()).isEqualTo(read.build());
                    }
                }
            }
        });
    }

    private static Message filled(Message empty) {
        Message.Builder message = empty.newBuilderForType();
        for (FieldDescriptor field : empty.getDescriptorForType().getFields()) {
            Object value = switch (field.getJavaType()) {
                case MESSAGE -> filled(message.newBuilderForField(field).build());
                case ENUM -> field.getEnumType().getValues().getLast();
                default ->
                    FieldText.parse(field, field.getJavaType() == FieldDescriptor.JavaType.BOOLEAN ? "true" : "12");
            };
            message.setField(field, field.isRepeated() ? List.of(value) : value);
        }
        return message.build();
    }
}
