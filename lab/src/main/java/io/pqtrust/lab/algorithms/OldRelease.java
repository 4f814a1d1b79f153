package io.pqtrust.lab.algorithms;

import static java.util.Objects.requireNonNullElse;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.lab.result.Maturity;
import io.pqtrust.lab.result.Subject;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.SecureRandom;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A past release of Bouncy Castle, in a class loader that shares only the JDK with ours. Its classes have the names of
 * today's, so they can be reached only by reflection. Class names here are relative to {@code org.bouncycastle.pqc}.
 */
enum OldRelease {
    V1_73("1.73"),
    V1_76("1.76"),
    V1_81("1.81.1"),
    V1_85("1.85.2");

    static final SecureRandom RANDOM = new SecureRandom();

    private record Member(Class<?> type, String name, int arity) {}

    // Looking these up takes longer than the quickest operations do.
    private static final Map<OldRelease, ClassLoader> LOADERS = new ConcurrentHashMap<>();
    private static final Map<Map.Entry<OldRelease, String>, Class<?>> TYPES = new ConcurrentHashMap<>();
    private static final Map<Member, Executable> MEMBERS = new ConcurrentHashMap<>();

    private final String version;

    OldRelease(String version) {
        this.version = version;
    }

    Implementation implementation(
            String name, String family, int level, Maturity standing, Algorithm.Kind kind, Supplier<Keys> generator) {
        return new Implementation(
                new Subject(name, family, level, standing, "bouncycastle-" + version),
                kind,
                Optional.empty(),
                OptionalLibraries.absence(jar()),
                generator);
    }

    Object constant(String type, String name) {
        return reflect(() -> type(type).getField(name).get(null));
    }

    Object create(String type, Object... arguments) {
        Class<?> found = type(type);
        var constructor = (Constructor<?>) MEMBERS.computeIfAbsent(
                new Member(found, "new", arguments.length),
                _ -> accepting(Stream.of(found.getConstructors()), arguments));
        return reflect(() -> constructor.newInstance(arguments));
    }

    static Object call(Object target, String name, Object... arguments) {
        var method = (Method) MEMBERS.computeIfAbsent(
                new Member(target.getClass(), name, arguments.length),
                member -> accepting(
                        Stream.of(member.type().getMethods())
                                .filter(candidate -> candidate.getName().equals(name)),
                        arguments));
        return reflect(() -> method.invoke(target, arguments));
    }

    static void set(Object target, String field, Object value) {
        reflect(() -> {
            target.getClass().getField(field).set(target, value);
            return target;
        });
    }

    static byte[] bytes(Object target, String name, Object... arguments) {
        return (byte[]) call(target, name, arguments);
    }

    /** Calls {@code init} on a new signer or cipher. */
    static Object initialised(Object engine, boolean forward, Object key) {
        call(engine, "init", forward, key);
        return engine;
    }

    /** Generates a key pair with the class {@code PREFIX + "KeyPairGenerator"}. */
    Pair generate(String prefix, Object generationParameters) {
        Object generator = create(prefix + "KeyPairGenerator");
        call(generator, "init", generationParameters);
        return Pair.of(call(generator, "generateKeyPair"));
    }

    /** The two halves of a key. */
    record Pair(Object publicHalf, Object privateHalf) {
        static Pair of(Object pair) {
            return new Pair(call(pair, "getPublic"), call(pair, "getPrivate"));
        }
    }

    Class<?> type(String name) {
        return TYPES.computeIfAbsent(Map.entry(this, name), _ -> (Class<?>) reflect(
                () -> LOADERS.computeIfAbsent(this, OldRelease::open).loadClass("org.bouncycastle.pqc." + name)));
    }

    private String jar() {
        return "bcprov-jdk18on-" + version + ".jar";
    }

    private ClassLoader open() {
        var url = (URL) reflect(() -> OptionalLibraries.file(jar()).toUri().toURL());
        return new URLClassLoader(jar(), new URL[] {url}, ClassLoader.getPlatformClassLoader());
    }

    private static Executable accepting(Stream<? extends Executable> candidates, Object[] arguments) {
        return candidates
                .filter(candidate -> candidate.getParameterCount() == arguments.length)
                .filter(candidate -> IntStream.range(0, arguments.length)
                        .allMatch(i -> MethodType.methodType(candidate.getParameterTypes()[i])
                                .wrap()
                                .returnType()
                                .isInstance(arguments[i])))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("this release lacks a member that the lab calls"));
    }

    private static Object reflect(Callable<Object> action) {
        try {
            return action.call();
        } catch (Exception e) {
            Throwable cause = e instanceof InvocationTargetException ? requireNonNullElse(e.getCause(), e) : e;
            throw new IllegalStateException(cause.toString(), cause);
        }
    }
}
