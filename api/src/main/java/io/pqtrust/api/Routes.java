package io.pqtrust.api;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors;
import io.grpc.MethodDescriptor;
import io.grpc.protobuf.ProtoMethodDescriptorSupplier;
import io.pqtrust.api.v1.Route;
import io.pqtrust.api.v1.RouteProto;
import java.util.List;
import java.util.regex.Pattern;

/** Reads the {@link Route} that an operation declares. */
public final class Routes {
    private static final Pattern VARIABLE = Pattern.compile("\\{(\\w+)}");

    private Routes() {}

    public static Descriptors.MethodDescriptor describe(MethodDescriptor<?, ?> method) {
        return ((ProtoMethodDescriptorSupplier) requireNonNull(method.getSchemaDescriptor())).getMethodDescriptor();
    }

    public static Route of(MethodDescriptor<?, ?> method) {
        return describe(method).getOptions().getExtension(RouteProto.route);
    }

    /** The names of the request fields that the path carries. */
    public static List<String> pathFields(Route route) {
        return VARIABLE.matcher(route.getPath())
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    public static boolean writes(Route route) {
        return !route.getMethod().equals("GET") && !route.getNoTransaction();
    }

    public static int successStatus(Route route) {
        return route.getStatus() == 0 ? 200 : route.getStatus();
    }
}
