package io.pqtrust.compatibility;

import io.grpc.ServiceDescriptor;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.api.Routes;
import io.pqtrust.api.v1.RawBody;
import io.pqtrust.api.v1.Route;
import java.io.IOException;

/** What buf does not compare: each operation's route and callers, and the problem codes. */
final class RouteListing {
    private RouteListing() {}

    static Listing today() throws IOException {
        var listing = new Listing();
        Classes.named("io\\.pqtrust\\.api\\..*ServiceGrpc")
                .flatMap(stubs -> descriptor(stubs).getMethods().stream())
                .forEach(method -> add(method.getFullMethodName(), Routes.of(method), listing));
        for (ProblemCode code : ProblemCode.values()) {
            listing.offer("problem " + code.text() + " is " + code.httpStatus() + " or " + code.grpcCode());
        }
        return listing;
    }

    static void add(String rpc, Route route, Listing listing) {
        listing.offer(rpc + " is " + route.getMethod() + " " + route.getPath() + " -> " + Routes.successStatus(route));
        route.getAccessList().forEach(caller -> listing.offer(rpc + " admits " + caller));
        if (Routes.writes(route)) {
            listing.offer(rpc + " honours Idempotency-Key");
        }
        if (route.getOauth()) {
            listing.offer(rpc + " admits OAuth clients");
        }
        if (route.hasRawRequest()) {
            listing.offer(rpc + " takes " + text(route.getRawRequest()));
        }
        listing.offer(rpc + " gives " + (route.hasRawResponse() ? text(route.getRawResponse()) : "JSON"));
    }

    private static String text(RawBody body) {
        return body.getField() + " as " + body.getMediaType();
    }

    private static ServiceDescriptor descriptor(Class<?> stubs) {
        try {
            return (ServiceDescriptor) stubs.getMethod("getServiceDescriptor").invoke(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(stubs + " is not as gRPC generates it", e);
        }
    }
}
