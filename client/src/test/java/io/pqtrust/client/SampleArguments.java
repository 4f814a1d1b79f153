package io.pqtrust.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Defaults;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Values to call any method with. */
final class SampleArguments {
    private final List<Object> known = new ArrayList<>();

    /** In each list of one type, the first is ordinary and the rest are awkward. Every path is inside the directory. */
    SampleArguments(Path directory) {
        known.addAll(List.of("alice", "", " ", "../\0\n%{", "\uD800", "x".repeat(20_000)));
        known.addAll(List.of(8, 0, -1, Integer.MAX_VALUE, 8L, -1L, Long.MAX_VALUE, false, BigInteger.ONE.negate()));
        known.addAll(
                List.of(Duration.ofSeconds(1), Duration.ZERO, Duration.ofDays(-1), ChronoUnit.FOREVER.getDuration()));
        known.addAll(List.of(Instant.EPOCH, Instant.MIN, Instant.MAX));
        known.addAll(List.of("not what it should be".getBytes(UTF_8), new byte[0], new byte[] {0x30, (byte) 0x84, -1}));
        known.addAll(List.of(ByteString.copyFromUtf8("short"), ByteString.EMPTY));
        known.add(new char[0]);
        known.addAll(List.of(directory.resolve("file"), directory.resolve("absent/file"), directory));
        known.addAll(List.of(List.of(), Set.of(), Map.of(), Optional.empty(), UUID.randomUUID(), Clock.systemUTC()));
        known.addAll(List.of(InputStream.nullInputStream(), OutputStream.nullOutputStream()));
    }

    /** Adds the first object of each class, and says whether this was it. */
    boolean learn(Object value) {
        return known.stream().noneMatch(value.getClass()::isInstance) && known.add(value);
    }

    List<Object> known() {
        return List.copyOf(known);
    }

    /** Empty if there is none yet. */
    List<?> of(Class<?> type) throws ReflectiveOperationException {
        Class<?> boxed = type.isPrimitive() ? Defaults.defaultValue(type).getClass() : type;
        List<?> values = known.stream().filter(boxed::isInstance).toList();
        if (type.isEnum()) {
            return List.of(type.getEnumConstants());
        } else if (!values.isEmpty()) {
            return values;
        } else if (type.isArray()) {
            return List.of(Array.newInstance(type.getComponentType(), 0));
        } else if (Message.class.isAssignableFrom(type)) {
            return List.of(type.getMethod("getDefaultInstance").invoke(null));
        } else if (type.isInterface() && !type.isSealed()) {
            return List.of(Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {type},
                    (proxy, method, arguments) -> nothingFrom(method)));
        }
        return values;
    }

    /** A real value if there is one, or else an object whose constructor has not run. */
    Object realOrHollow(Class<?> type) throws ReflectiveOperationException {
        List<?> values = of(type);
        return values.isEmpty() ? hollow(type) : values.get(0);
    }

    private static Object nothingFrom(Method method) throws SQLException {
        if (List.of(method.getExceptionTypes()).contains(SQLException.class)) {
            throw new SQLException("there is no database");
        }
        return method.getReturnType() == Optional.class
                ? Optional.empty()
                : Defaults.defaultValue(method.getReturnType());
    }

    private static Object hollow(Class<?> type) throws ReflectiveOperationException {
        if (type.isSealed()) {
            return hollow(type.getPermittedSubclasses()[0]);
        }
        Field unsafe = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        unsafe.setAccessible(true);
        return unsafe.getType().getMethod("allocateInstance", Class.class).invoke(unsafe.get(null), type);
    }
}
