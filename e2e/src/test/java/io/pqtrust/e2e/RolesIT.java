package io.pqtrust.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqtrust.api.access.v1.CreateTokenRequest;
import io.pqtrust.api.access.v1.Role;
import io.pqtrust.client.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every route and RPC against every role. The table is written out, not derived, so that a wrong declaration fails. */
@StackTest
class RolesIT {
    private static final String TABLE = "roles.txt";
    private static final List<String> ROLES = List.of("none", "user", "auditor", "registrar", "admin");
    private static final Pattern ROW = Pattern.compile("(all|ca|kex|ledger) +((?:[x.] +){5})(\\w+) +([A-Z]+) +(/\\S+)");

    private record Row(String rpc, String route, String marks) {}

    private final Stack stack;

    RolesIT(Stack stack) {
        this.stack = stack;
    }

    @ParameterizedTest
    @EnumSource(Service.class)
    void the_table_has_a_row_for_all_that_is_served_and_no_other(Service service) throws Exception {
        try (var surface = new ServedRoutes(stack, service)) {
            List<Row> rows = rows(service);
            Map<String, String> routes = surface.routes();
            Map<String, String> rpcs = surface.rpcs();

            String missing = routes.entrySet().stream()
                    .filter(route -> rows.stream()
                            .noneMatch(row -> row.route().equals(route.getKey())
                                    && row.rpc().equals(route.getValue())))
                    .map(route -> "%-7s ? ? ? ? ?  %-26s %s%n"
                            .formatted(service.name().toLowerCase(Locale.ROOT), route.getValue(), route.getKey()))
                    .collect(Collectors.joining());
            assertThat(missing)
                    .withFailMessage(
                            "Add these rows to e2e/src/test/resources/%s. For each of %s, replace ? with x if it is let in, or . if not:%n%s",
                            TABLE, ROLES, missing)
                    .isEmpty();
            assertThat(rows)
                    .extracting(Row::route)
                    .as("routes in %s", TABLE)
                    .containsExactlyInAnyOrderElementsOf(routes.keySet());
            assertThat(rows).extracting(Row::rpc).as("RPCs in %s", TABLE).hasSameElementsAs(rpcs.keySet());
        }
    }

    @ParameterizedTest
    @EnumSource(Service.class)
    void each_role_is_let_in_where_the_table_says_and_nowhere_else(Service service) throws Exception {
        List<Optional<String>> tokens = List.of(
                Optional.empty(),
                Optional.of(stack.session(stack.enroll("roles")).login().value()),
                Optional.of(token(service, Role.ROLE_AUDITOR)),
                Optional.of(token(service, Role.ROLE_REGISTRAR)),
                Optional.of(token(service, Role.ROLE_ADMIN)));
        var softly = new SoftAssertions();
        try (var surface = new ServedRoutes(stack, service)) {
            Map<String, String> rpcs = surface.rpcs();
            for (Row row : rows(service)) {
                for (int at = 0; at < ROLES.size(); at++) {
                    String role = ROLES.get(at);
                    String expected = row.marks().charAt(at) == 'x' ? "let in" : refusal(service, row, role);
                    softly.assertThat(judge(surface.overRest(row.route(), tokens.get(at))))
                            .as("%s as %s", row.route(), role)
                            .isEqualTo(expected);
                    softly.assertThat(judge(surface.overGrpc(rpcs.get(row.rpc()), tokens.get(at))))
                            .as("%s as %s", row.rpc(), role)
                            .isEqualTo(expected);
                }
            }
        }
        softly.assertAll();
    }

    /** Only kex-service knows a user's token. A route that no token opens is for client certificates. */
    private static String refusal(Service service, Row row, String role) {
        if (!row.marks().contains("x")) {
            return "missing-client-certificate";
        }
        return switch (role) {
            case "none" -> "missing-token";
            case "user" -> service == Service.KEX ? "forbidden" : "invalid-token";
            default -> "forbidden";
        };
    }

    /** A caller who is let in is mostly told next that its request is empty. */
    private static String judge(ServedRoutes.Reply reply) {
        return switch (reply.code()) {
            case "missing-token",
                    "missing-client-certificate",
                    "invalid-token",
                    "forbidden",
                    "unknown-route",
                    "method-not-allowed",
                    "internal" -> reply.code();
            default -> "let in";
        };
    }

    private String token(Service service, Role role) {
        return stack.client()
                .tokens(service)
                .create(CreateTokenRequest.newBuilder()
                        .setName(stack.name("roles"))
                        .setRole(role)
                        .build())
                .getToken();
    }

    private static List<Row> rows(Service service) throws IOException {
        List<Row> rows = new ArrayList<>();
        for (String line : Files.readAllLines(
                Stack.CHECKOUT.resolve("e2e/src/test/resources").resolve(TABLE))) {
            Matcher row = ROW.matcher(line.strip());
            if (!row.matches()) {
                assertThat(line).as("a line of %s that is no row", TABLE).matches("(#.*)?");
            } else if (row.group(1).equals("all") || row.group(1).equalsIgnoreCase(service.name())) {
                rows.add(new Row(
                        row.group(3),
                        row.group(4) + " " + row.group(5),
                        row.group(2).replace(" ", "")));
            }
        }
        return rows;
    }
}
