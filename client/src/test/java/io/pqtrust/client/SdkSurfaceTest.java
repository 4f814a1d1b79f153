package io.pqtrust.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.sun.net.httpserver.HttpServer;
import io.pqtrust.api.ProblemCode;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.Secret;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What holds for every member of {@link SdkSurface}, so a new method is covered as soon as it is public. */
class SdkSurfaceTest extends ScriptedTest {
    private static final String TOKEN = "the-operators-token";
    private static final int LONGEST_TEXT = 200;

    private final Set<String> faults = new TreeSet<>();
    private SampleArguments samples;

    @BeforeEach
    void makeSamples() throws IOException {
        samples = new SampleArguments(Files.createDirectory(home.resolve("samples")));
    }

    @Test
    void the_surface_has_the_sdk_and_the_parsers_under_it() {
        assertThat(SdkSurface.MEMBERS.stream().map(SdkSurface::nameOf))
                .contains(
                        "io.pqtrust.client.Session#receive(EnvelopeId id)",
                        "io.pqtrust.client.ca.Issuers#get(String name)",
                        "io.pqtrust.pki.envelope.EnvelopeId#parse(String text)",
                        "io.pqtrust.pki.x509.Serial#new(BigInteger value)")
                .anyMatch(name -> name.startsWith("io.pqtrust.crypto.Catalogue#named("));
    }

    /** The objects are hollow, so a method passes only if it refuses before it does anything else. */
    @Test
    void null_is_refused_as_an_invalid_request() throws ReflectiveOperationException {
        for (Executable member : SdkSurface.MEMBERS) {
            Parameter[] parameters = member.getParameters();
            for (int at = 0; at < parameters.length; at++) {
                if (parameters[at].getType().isPrimitive()
                        || parameters[at].getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                    continue;
                }
                Object[] arguments = new Object[parameters.length];
                for (int other = 0; other < parameters.length; other++) {
                    arguments[other] = other == at ? null : samples.realOrHollow(parameters[other].getType());
                }
                Object target = needsTarget(member) ? samples.realOrHollow(member.getDeclaringClass()) : null;
                if (!(call(member, target, arguments) instanceof RefusedException refusal
                        && refusal.is(ProblemCode.INVALID_REQUEST)
                        && refusal.getMessage().endsWith("is null"))) {
                    faults.add(SdkSurface.nameOf(member) + " needs Arguments.required for " + parameters[at].getName());
                }
            }
        }
        assertNoFaults();
    }

    @Test
    @Timeout(120)
    void awkward_values_fail_only_as_a_pqtrust_exception_and_every_result_prints_briefly() throws Exception {
        HttpServer refusing = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        refusing.createContext("/", exchange -> {
            exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(403, -1);
            exchange.close();
        });
        refusing.start();
        try {
            Secret key = learnFromAnExchange(
                    "http://localhost:" + refusing.getAddress().getPort());
            List<Executable> waiting = new ArrayList<>(SdkSurface.MEMBERS);
            waiting.removeIf(member -> member.getName().matches("close|fromEnvironment"));
            // Each round's results are the next one's targets and arguments.
            for (int before = -1; before != waiting.size(); ) {
                before = waiting.size();
                for (Executable member : List.copyOf(waiting)) {
                    if (tryEachValue(member)) {
                        waiting.remove(member);
                    }
                }
            }
            assertThat(waiting).as("what could not be called").hasSizeLessThan(SdkSurface.MEMBERS.size() / 3);
            assertThat(samples.known())
                    .filteredOn(value -> SdkSurface.TYPES.contains(value.getClass()))
                    .hasSizeGreaterThan(40)
                    .allSatisfy(value -> judgeText(value, key));
        } finally {
            refusing.stop(0);
        }
        assertNoFaults();
    }

    /** This reaches the results that only a whole stack can give. Java makes a record's own toString final. */
    @Test
    void a_record_that_holds_something_long_or_secret_has_its_own_text() throws NoSuchMethodException {
        for (Class<?> type : SdkSurface.TYPES) {
            if (type.isRecord() && Modifier.isFinal(type.getMethod("toString").getModifiers())) {
                Stream.of(type.getRecordComponents())
                        .filter(SdkSurfaceTest::isLongOrSecret)
                        .forEach(part -> faults.add(type.getName() + " would print its " + part.getName()));
            }
        }
        assertNoFaults();
    }

    private static boolean isLongOrSecret(RecordComponent part) {
        return part.getType().isArray()
                || Stream.of(Message.class, ByteString.class, Collection.class, Map.class)
                        .anyMatch(large -> large.isAssignableFrom(part.getType()))
                || (part.getType() == String.class
                        && part.getName().matches("(?i).*(code|token|password|context|value)"));
    }

    /** Gives the samples what two real users have, and a client whose services are all at this address. */
    private Secret learnFromAnExchange(String address) throws IOException {
        Path trust = Files.writeString(
                home.resolve("trust.pem"),
                services.consortium.root().certificate().pem());
        PqTrust scripted = services.client(settings().trust(trust));
        Enrolled alice = scripted.enroll("alice", ALICE);
        scripted.enroll("bob", EnrollmentOptions.of("CN=Bob"));
        SharedKey sent = scripted.session("bob").send(alice.wallet().identity().serial());

        PqTrustBuilder settings = settings().trust(trust).token(TOKEN);
        Stream.of(Service.values()).forEach(service -> settings.address(service, address));
        PqTrust refused = settings.build();
        services.clients.add(refused);
        Stream.of(refused, settings(), refused.wallets(), refused.session("alice"), alice, sent, Catalogue.ML_DSA_65)
                .forEach(samples::learn);
        return sent.key();
    }

    /** False if there is no target or no argument for it yet. */
    private boolean tryEachValue(Executable member) throws ReflectiveOperationException {
        List<?> targets = samples.of(member.getDeclaringClass());
        List<List<?>> choices = new ArrayList<>();
        for (Class<?> type : member.getParameterTypes()) {
            choices.add(samples.of(type));
        }
        if ((needsTarget(member) && targets.isEmpty()) || choices.stream().anyMatch(List::isEmpty)) {
            return false;
        }
        Object target = needsTarget(member) ? targets.get(0) : null;
        Object[] ordinary = choices.stream().map(values -> values.get(0)).toArray();
        judge(member, call(member, target, ordinary));
        for (int at = 0; at < ordinary.length; at++) {
            for (Object value : choices.get(at).subList(1, choices.get(at).size())) {
                Object[] arguments = ordinary.clone();
                arguments[at] = value;
                judge(member, call(member, target, arguments));
            }
        }
        return true;
    }

    private void judge(Executable member, Object outcome) {
        if (outcome instanceof Throwable failure) {
            if (!(failure instanceof PqTrustException || failure instanceof IOException)) {
                faults.add(SdkSurface.nameOf(member) + " throws "
                        + failure.getClass().getName() + " at "
                        + Stream.of(failure.getStackTrace())
                                .filter(frame -> frame.getClassName().startsWith("io.pqtrust."))
                                .findFirst()
                                .orElseThrow());
            }
        } else if (outcome != null && SdkSurface.TYPES.contains(outcome.getClass())) {
            samples.learn(outcome);
        }
    }

    private void judgeText(Object value, Secret key) {
        String text = value.toString();
        if (text.length() > LONGEST_TEXT
                || Stream.of("\n", TOKEN, HexFormat.of().formatHex(key.reveal()))
                        .anyMatch(text::contains)) {
            faults.add(value.getClass().getName() + " prints too much: " + text);
        }
    }

    private static boolean needsTarget(Executable member) {
        return member instanceof Method && !Modifier.isStatic(member.getModifiers());
    }

    /** What it returned or threw. A list that is fetched as it is read is read. */
    private static Object call(Executable member, Object target, Object[] arguments)
            throws ReflectiveOperationException {
        try {
            Object result = member instanceof Method method
                    ? method.invoke(target, arguments)
                    : ((Constructor<?>) member).newInstance(arguments);
            return result instanceof Iterable<?> items && items.iterator().hasNext()
                    ? items.iterator().next()
                    : result;
        } catch (InvocationTargetException e) {
            return e.getCause();
        } catch (RuntimeException e) {
            return e;
        }
    }

    private void assertNoFaults() {
        // In full, since a failure's message may be cut short.
        faults.forEach(System.err::println);
        assertThat(faults).isEmpty();
    }
}
