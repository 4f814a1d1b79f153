package io.pqtrust.cli.manual;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.DescriptorProtos.MethodDescriptorProto;
import com.google.protobuf.DescriptorProtos.ServiceDescriptorProto;
import com.google.protobuf.ExtensionRegistry;
import com.google.protobuf.Message;
import io.pqtrust.api.v1.Route;
import io.pqtrust.api.v1.RouteProto;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/** Every operation, and every message that one takes or gives, from the descriptors that protoc writes. */
final class ApiPage {
    /** Which program serves the packages {@code pqtrust.NAME.v1}. */
    private static final Map<String, String> SERVERS = Map.of(
            "access", "Every service",
            "ca", "ca-service",
            "kex", "kex-service",
            "ledger", "ledger-adapter",
            "confidential", "ledger-adapter");

    private final Markdown page = new Markdown();
    private final IdentityHashMap<Message, String> comments = new IdentityHashMap<>();
    private final Map<String, Message> types = new HashMap<>();
    private final SortedSet<String> mentioned = new TreeSet<>();

    private ApiPage() {}

    static Markdown render() throws IOException {
        ExtensionRegistry options = ExtensionRegistry.newInstance();
        RouteProto.registerAllExtensions(options);
        try (InputStream descriptors = Route.class.getResourceAsStream("/io/pqtrust/api/descriptors.binpb")) {
            List<FileDescriptorProto> files = new ArrayList<>(
                    FileDescriptorSet.parseFrom(descriptors, options).getFileList());
            files.sort(Comparator.comparing(FileDescriptorProto::getName));
            return new ApiPage().render(files);
        }
    }

    private Markdown render(List<FileDescriptorProto> files) {
        files.forEach(this::index);
        for (String server : new TreeSet<>(SERVERS.values())) {
            page.block("## " + server);
            files.stream()
                    .filter(file -> server.equals(SERVERS.get(file.getPackage().split("\\.", -1)[1])))
                    .flatMap(file -> file.getServiceList().stream())
                    .forEach(this::service);
        }
        page.block("## Messages");
        mentioned.forEach(this::type);
        return page;
    }

    private void index(FileDescriptorProto file) {
        index("." + file.getPackage(), file.getMessageTypeList(), file.getEnumTypeList());
        for (var location : file.getSourceCodeInfo().getLocationList()) {
            // A location's path is pairs of a field's number and an index, leading down from the file.
            List<Integer> path = location.getPathList();
            if (location.hasLeadingComments() && path.size() % 2 == 0) {
                Message element = file;
                for (int i = 0; i < path.size(); i += 2) {
                    element = (Message) element.getRepeatedField(
                            element.getDescriptorForType().findFieldByNumber(path.get(i)), path.get(i + 1));
                }
                comments.put(element, location.getLeadingComments().replaceAll("\\s+", " "));
            }
        }
    }

    private void index(String scope, List<DescriptorProto> messages, List<EnumDescriptorProto> enums) {
        enums.forEach(type -> types.put(scope + "." + type.getName(), type));
        for (DescriptorProto type : messages) {
            types.put(scope + "." + type.getName(), type);
            index(scope + "." + type.getName(), type.getNestedTypeList(), type.getEnumTypeList());
        }
    }

    private void service(ServiceDescriptorProto service) {
        page.block("### " + service.getName())
                .block(comment(service))
                .table("Route and RPC", "Callers", "Request and response", "Does");
        for (MethodDescriptorProto method : service.getMethodList()) {
            Route route = method.getOptions().getExtension(RouteProto.route);
            page.row(
                    Markdown.code((route.getMethod() + " " + route.getPath()).strip()) + "<br>" + method.getName(),
                    route.getAccessList().stream()
                            .map(access -> word(access.name(), "ACCESS_"))
                            .collect(joining(", ")),
                    link(method.getInputType()) + "<br>" + (method.getServerStreaming() ? "A stream of " : "")
                            + link(method.getOutputType()),
                    comment(method));
        }
    }

    private void type(String name) {
        page.block("### " + title(name)).block(comment(types.get(name)));
        if (types.get(name) instanceof EnumDescriptorProto values) {
            String prefix = values.getName().replaceAll("([a-z])([A-Z])", "$1_$2") + "_";
            page.table("Value", "Meaning");
            values.getValueList().stream()
                    .filter(value -> !value.getName().endsWith("_UNSPECIFIED") || comments.containsKey(value))
                    .forEach(value -> page.row(Markdown.code(word(value.getName(), prefix)), comment(value)));
        } else if (types.get(name) instanceof DescriptorProto message) {
            page.table("Field", "Type", "Meaning");
            for (FieldDescriptorProto field : message.getFieldList()) {
                page.row(
                        Markdown.code(field.getJsonName()),
                        (field.getLabel() == FieldDescriptorProto.Label.LABEL_REPEATED ? "list of " : "")
                                + (field.hasTypeName()
                                        ? link(field.getTypeName())
                                        : word(field.getType().name(), "TYPE_")),
                        (field.getOptions().getExtension(RouteProto.required) ? "Required." : "") + comment(field));
            }
        }
    }

    /** Also notes that the type needs a section, and so do the types of its fields. */
    private String link(String name) {
        String simpleName = name.substring(name.lastIndexOf('.') + 1);
        if (!name.startsWith(".pqtrust.")) {
            return simpleName;
        }
        if (types.get(name) instanceof DescriptorProto message && message.getFieldCount() == 0) {
            return "No fields";
        }
        if (!mentioned.contains(name)) {
            mentioned.add(name);
            if (types.get(name) instanceof DescriptorProto message) {
                message.getFieldList().forEach(field -> link(field.getTypeName()));
            }
        }
        return "[" + simpleName + "](#" + title(name).replace(".", "").toLowerCase(Locale.ROOT) + ")";
    }

    private String comment(Message element) {
        return comments.getOrDefault(element, "");
    }

    private static String title(String name) {
        return name.replaceFirst("\\.pqtrust\\.(\\w+)\\.v1", "$1");
    }

    /** An enum's value as JSON has it. */
    private static String word(String value, String prefix) {
        return value.replaceFirst("(?i)^" + prefix, "").toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
