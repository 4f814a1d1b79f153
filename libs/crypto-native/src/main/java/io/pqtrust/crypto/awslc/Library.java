package io.pqtrust.crypto.awslc;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Encapsulation;
import io.pqtrust.crypto.Secret;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Optional;

/** The functions of {@code lib.rs}. Every length passed is its buffer's own, and no call shares a buffer. */
final class Library {
    private static final int OK = 0;
    private static final int REFUSED = 1;
    private static final int BAD_ARGUMENT = 2;

    private final MethodHandle load;
    private final MethodHandle free;
    private final MethodHandle sign;
    private final MethodHandle verify;
    private final MethodHandle encapsulate;
    private final MethodHandle decapsulate;

    Library(SymbolLookup symbols) {
        if (ADDRESS.byteSize() != JAVA_LONG.byteSize()) {
            throw new IllegalStateException("it needs a 64-bit Java");
        }
        load = link(symbols, "load", JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS);
        free = link(symbols, "free", ADDRESS);
        sign = link(symbols, "sign", ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG);
        verify = link(symbols, "verify", JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG);
        encapsulate =
                link(symbols, "encapsulate", JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG);
        decapsulate = link(symbols, "decapsulate", ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG);
    }

    /**
     * Loads an ML-DSA seed or an expanded key, unless AWS-LC refuses it, and fills in its public key. The key is wiped
     * and freed once the returned pointer is unreachable, which the linker prevents during a call.
     */
    Optional<MemorySegment> load(ParameterSet set, byte[] privateKey, byte[] publicKey) {
        return call(arena -> {
            MemorySegment out = arena.allocate(publicKey.length);
            MemorySegment key = arena.allocate(ADDRESS);
            MemorySegment in = arena.allocateFrom(JAVA_BYTE, privateKey);
            try {
                if (!accepted((int) load.invokeExact(set.number(), in, in.byteSize(), out, out.byteSize(), key))) {
                    return Optional.empty();
                }
            } finally {
                in.fill((byte) 0);
            }
            MemorySegment.ofArray(publicKey).copyFrom(out);
            return Optional.of(key.get(ADDRESS, 0).reinterpret(Arena.ofAuto(), this::free));
        });
    }

    byte[] sign(Algorithm algorithm, MemorySegment key, byte[] message) {
        return call(arena -> {
            MemorySegment in = arena.allocateFrom(JAVA_BYTE, message);
            MemorySegment out = arena.allocate(algorithm.outputBytes());
            require((int) sign.invokeExact(key, in, in.byteSize(), out, out.byteSize()));
            return out.toArray(JAVA_BYTE);
        });
    }

    boolean verifies(ParameterSet set, byte[] publicKey, byte[] message, byte[] signature) {
        return call(arena -> {
            MemorySegment key = arena.allocateFrom(JAVA_BYTE, publicKey);
            MemorySegment in = arena.allocateFrom(JAVA_BYTE, message);
            MemorySegment proof = arena.allocateFrom(JAVA_BYTE, signature);
            return accepted((int)
                    verify.invokeExact(set.number(), key, key.byteSize(), in, in.byteSize(), proof, proof.byteSize()));
        });
    }

    Encapsulation encapsulate(ParameterSet set, byte[] publicKey) {
        return call(arena -> {
            MemorySegment key = arena.allocateFrom(JAVA_BYTE, publicKey);
            MemorySegment out = arena.allocate(set.algorithm().outputBytes());
            MemorySegment secret = arena.allocate(Secret.KEY_BYTES);
            require((int) encapsulate.invokeExact(
                    set.number(), key, key.byteSize(), out, out.byteSize(), secret, secret.byteSize()));
            return new Encapsulation(take(secret), out.toArray(JAVA_BYTE));
        });
    }

    Secret decapsulate(MemorySegment key, byte[] ciphertext) {
        return call(arena -> {
            MemorySegment in = arena.allocateFrom(JAVA_BYTE, ciphertext);
            MemorySegment secret = arena.allocate(Secret.KEY_BYTES);
            require((int) decapsulate.invokeExact(key, in, in.byteSize(), secret, secret.byteSize()));
            return take(secret);
        });
    }

    private void free(MemorySegment key) {
        call(_ -> accepted((int) free.invokeExact(key)));
    }

    /** Moves a secret out of its buffer, and leaves no other copy. */
    private static Secret take(MemorySegment buffer) {
        byte[] bytes = buffer.toArray(JAVA_BYTE);
        buffer.fill((byte) 0);
        Secret secret = Secret.of(bytes);
        Arrays.fill(bytes, (byte) 0);
        return secret;
    }

    private static boolean accepted(int status) {
        return switch (status) {
            case OK -> true;
            case REFUSED -> false;
            case BAD_ARGUMENT ->
                throw new IllegalArgumentException("the native library was given a wrong length or key");
            default -> throw new IllegalStateException("the native library failed; set PQTRUST_ENGINE to bouncycastle");
        };
    }

    private static void require(int status) {
        if (!accepted(status)) {
            throw new IllegalStateException("the native library refused a key that it had loaded");
        }
    }

    private static MethodHandle link(SymbolLookup symbols, String name, MemoryLayout... arguments) {
        MemorySegment function = symbols.find("pqtrust_" + name)
                .orElseThrow(() -> new IllegalStateException("its library lacks pqtrust_" + name + "; rebuild it"));
        return Linker.nativeLinker().downcallHandle(function, FunctionDescriptor.of(JAVA_INT, arguments));
    }

    private static <T> T call(Call<T> call) {
        try (Arena arena = Arena.ofConfined()) {
            return call.with(arena);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError("native functions throw nothing", e);
        }
    }

    private interface Call<T> {
        T with(Arena buffers) throws Throwable;
    }
}
