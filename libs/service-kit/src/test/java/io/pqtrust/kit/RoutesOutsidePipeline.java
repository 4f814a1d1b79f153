package io.pqtrust.kit;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import jakarta.servlet.Registration;
import jakarta.servlet.ServletContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.context.ApplicationContext;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.handler.AbstractHandlerMethodMapping;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;

/** Finds whatever could answer a request without the pipeline, whether the service's code or a library registered it. */
public final class RoutesOutsidePipeline {
    /** The kit's router, the probes and metrics, gRPC's reflection and health, and filters that answer nothing. */
    private static final Set<String> EXPECTED = Set.of(
            "RouteFilter",
            "unknownRoutes",
            "DispatcherServlet",
            "BasicErrorController",
            "/actuator",
            "/actuator/health",
            "/actuator/health/**",
            "/actuator/prometheus",
            "grpc.reflection.v1.ServerReflection",
            "grpc.health.v1.Health",
            "OrderedCharacterEncodingFilter",
            "OrderedFormContentFilter",
            "OrderedRequestContextFilter",
            "ServerHttpObservationFilter",
            "WsFilter");

    private RoutesOutsidePipeline() {}

    public static List<String> of(TestService service) {
        ApplicationContext beans = service.context();
        ServletContext servlets = beans.getBean(ServletContext.class);
        List<String> found = new ArrayList<>(List.of(beans.getBeanNamesForType(RouterFunction.class)));
        Stream.<Registration>concat(
                        servlets.getServletRegistrations().values().stream(),
                        servlets.getFilterRegistrations().values().stream())
                .forEach(registered -> found.add(registered.getClassName().replaceFirst(".*[.$]", "")));
        for (AbstractHandlerMethodMapping<?> mapping :
                beans.getBeansOfType(AbstractHandlerMethodMapping.class).values()) {
            mapping.getHandlerMethods().forEach((route, handler) -> found.addAll(names(route, handler)));
        }
        beans.getBeansOfType(BindableService.class)
                .values()
                .forEach(grpc ->
                        found.add(grpc.bindService().getServiceDescriptor().getName()));
        found.addAll(List.of(beans.getBeanNamesForType(ServerServiceDefinition.class)));
        found.removeAll(EXPECTED);
        return found;
    }

    private static Set<String> names(Object route, HandlerMethod handler) {
        String type = handler.getBeanType().getSimpleName();
        return route instanceof RequestMappingInfo info && !EXPECTED.contains(type)
                ? info.getPatternValues()
                : Set.of(type);
    }
}
