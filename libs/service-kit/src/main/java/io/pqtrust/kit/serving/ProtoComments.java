package io.pqtrust.kit.serving;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.DescriptorProtos.ServiceDescriptorProto;
import com.google.protobuf.Descriptors;
import com.google.protobuf.Descriptors.FieldDescriptor;
import io.pqtrust.api.Routes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The comments of the .proto files, which the generated classes do not carry. */
final class ProtoComments {
    private record Place(String file, List<Integer> path) {}

    private final Map<Place, String> comments = new HashMap<>();

    ProtoComments() {
        try (InputStream descriptors = requireNonNull(Routes.class.getResourceAsStream("descriptors.binpb"))) {
            for (FileDescriptorProto file :
                    FileDescriptorSet.parseFrom(descriptors).getFileList()) {
                file.getSourceCodeInfo()
                        .getLocationList()
                        .forEach(location -> comments.put(
                                new Place(file.getName(), location.getPathList()), location.getLeadingComments()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String of(Descriptors.MethodDescriptor method) {
        return at(
                method,
                FileDescriptorProto.SERVICE_FIELD_NUMBER,
                method.getService().getIndex(),
                ServiceDescriptorProto.METHOD_FIELD_NUMBER,
                method.getIndex());
    }

    String of(FieldDescriptor field) {
        return at(
                field,
                FileDescriptorProto.MESSAGE_TYPE_FIELD_NUMBER,
                field.getContainingType().getIndex(),
                DescriptorProto.FIELD_FIELD_NUMBER,
                field.getIndex());
    }

    private String at(Descriptors.GenericDescriptor element, Integer... path) {
        return comments.getOrDefault(new Place(element.getFile().getName(), List.of(path)), "")
                .strip()
                .replaceAll("\\s+", " ");
    }
}
