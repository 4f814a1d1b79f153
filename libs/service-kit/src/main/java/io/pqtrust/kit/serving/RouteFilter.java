package io.pqtrust.kit.serving;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.springframework.core.Ordered;
import org.springframework.http.server.PathContainer;
import org.springframework.http.server.RequestPath;
import org.springframework.web.util.pattern.PathPattern;

/** Serves the first route that matches, ahead of every other filter, so that a call pays nothing for Spring MVC. */
final class RouteFilter extends HttpFilter implements Ordered {
    interface Handler {
        HttpAnswer serve(HttpServletRequest request, Map<String, String> pathVariables);
    }

    /** @param methods empty for any */
    record Entry(List<String> methods, PathPattern path, Handler handler) {}

    private final transient List<Entry> routes;

    RouteFilter(List<Entry> routes) {
        this.routes = routes;
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain others)
            throws IOException, ServletException {
        PathContainer path = RequestPath.parse(request.getRequestURI(), request.getContextPath())
                .pathWithinApplication();
        for (Entry route : routes) {
            PathPattern.PathMatchInfo match =
                    route.methods().isEmpty() || route.methods().contains(request.getMethod())
                            ? route.path().matchAndExtract(path)
                            : null;
            if (match != null) {
                HttpAnswer answer = route.handler().serve(request, match.getUriVariables());
                try {
                    answer.writeTo(response);
                } catch (IOException callerHasGone) {
                    // Nobody is left to tell.
                }
                return;
            }
        }
        others.doFilter(request, response);
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
