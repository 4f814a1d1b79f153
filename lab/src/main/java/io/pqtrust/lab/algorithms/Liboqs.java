package io.pqtrust.lab.algorithms;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.pqtrust.crypto.Algorithm;
import io.pqtrust.crypto.Algorithm.Kind;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.Encapsulation;
import io.pqtrust.crypto.Secret;
import io.pqtrust.lab.result.Maturity;
import io.pqtrust.lab.result.Subject;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** liboqs, the library behind three of the papers, as a baseline. It is also the only source of CROSS and padded Falcon. */
final class Liboqs {
    private static final String ENGINE = Implementations.BASELINE;
    private static final String FILE = System.mapLibraryName("oqs");

    private Liboqs() {}

    static List<Implementation> implementations() {
        List<Implementation> all = new ArrayList<>();
        for (String name : List.of(
                "ML-DSA-44",
                "ML-DSA-65",
                "ML-DSA-87",
                "ML-KEM-512",
                "ML-KEM-768",
                "ML-KEM-1024",
                "Falcon-512",
                "Falcon-1024",
                "MAYO-2",
                "MAYO-3",
                "MAYO-5")) {
            Algorithm algorithm = Catalogue.named(name);
            all.add(implementation(CatalogueKeys.subject(algorithm, ENGINE), algorithm.kind()));
        }
        all.add(signature("Falcon-padded-512", "falcon", 1));
        all.add(signature("Falcon-padded-1024", "falcon", 5));
        for (String problem : List.of("rsdp", "rsdpg")) {
            for (int level : List.of(1, 3, 5)) {
                for (String goal : List.of("small", "balanced", "fast")) {
                    all.add(signature("CROSS-" + problem + "-" + (96 + 32 * level) + "-" + goal, "cross", level));
                }
            }
        }
        return all;
    }

    private static Implementation signature(String name, String family, int level) {
        return implementation(new Subject(name, family, level, Maturity.LAB_ONLY, ENGINE), Kind.SIGNATURE);
    }

    private static Implementation implementation(Subject subject, Kind kind) {
        return new Implementation(
                subject,
                kind,
                Optional.empty(),
                OptionalLibraries.absence(FILE),
                () -> Scheme.of(subject.name(), kind).generate());
    }

    /** A holder class, so that listing the implementations does not load the library. */
    private static final class Library {
        private static final SymbolLookup SYMBOLS =
                SymbolLookup.libraryLookup(OptionalLibraries.file(FILE), Arena.global());

        static final MethodHandle NEW_SIG = link("OQS_SIG_new", ADDRESS, ADDRESS);
        static final MethodHandle NEW_KEM = link("OQS_KEM_new", ADDRESS, ADDRESS);
        static final MethodHandle SIG_KEYS = link("OQS_SIG_keypair", JAVA_INT, ADDRESS, ADDRESS, ADDRESS);
        static final MethodHandle KEM_KEYS = link("OQS_KEM_keypair", JAVA_INT, ADDRESS, ADDRESS, ADDRESS);
        static final MethodHandle SIGN =
                link("OQS_SIG_sign", JAVA_INT, ADDRESS, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG, ADDRESS);
        static final MethodHandle VERIFY =
                link("OQS_SIG_verify", JAVA_INT, ADDRESS, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS);
        static final MethodHandle ENCAPSULATE = link("OQS_KEM_encaps", JAVA_INT, ADDRESS, ADDRESS, ADDRESS, ADDRESS);
        static final MethodHandle DECAPSULATE = link("OQS_KEM_decaps", JAVA_INT, ADDRESS, ADDRESS, ADDRESS, ADDRESS);

        /** A critical call may be given Java's arrays, so no copying is timed. */
        private static MethodHandle link(String name, MemoryLayout result, MemoryLayout... arguments) {
            return Linker.nativeLinker()
                    .downcallHandle(
                            SYMBOLS.findOrThrow(name),
                            FunctionDescriptor.of(result, arguments),
                            Linker.Option.critical(true));
        }
    }

    /** An {@code OQS_SIG} or an {@code OQS_KEM}. Both start with two pointers and a word of flags, and then their lengths. */
    private record Scheme(MemorySegment handle, Kind kind) {
        private static final Map<String, Scheme> OPENED = new ConcurrentHashMap<>();
        private static final int LENGTHS_FROM = 3;
        private static final int PUBLIC_KEY = 0;
        private static final int PRIVATE_KEY = 1;
        private static final int OUTPUT = 2;
        private static final int SECRET = 3;

        static Scheme of(String name, Kind kind) {
            return OPENED.computeIfAbsent(name, _ -> {
                MemorySegment text = MemorySegment.ofArray((name.replace("CROSS", "cross") + "\0").getBytes(US_ASCII));
                MemorySegment handle = call(
                        () -> (MemorySegment) (kind == Kind.KEM ? Library.NEW_KEM : Library.NEW_SIG).invokeExact(text));
                if (handle.equals(MemorySegment.NULL)) {
                    throw new IllegalStateException("this liboqs was built without " + name);
                }
                return new Scheme(handle.reinterpret((LENGTHS_FROM + SECRET + 1L) * Long.BYTES), kind);
            });
        }

        MemorySegment buffer(int length) {
            return MemorySegment.ofArray(
                    new byte[Math.toIntExact(handle.getAtIndex(JAVA_LONG, LENGTHS_FROM + (long) length))]);
        }

        Keys generate() {
            var keys = new NativeKeys(this, buffer(PUBLIC_KEY), buffer(PRIVATE_KEY));
            succeed(() -> (int) (kind == Kind.KEM ? Library.KEM_KEYS : Library.SIG_KEYS)
                    .invokeExact(handle, keys.publicHalf(), keys.privateHalf()));
            return keys;
        }
    }

    private record NativeKeys(Scheme scheme, MemorySegment publicHalf, MemorySegment privateHalf) implements Keys {
        @Override
        public byte[] publicKey() {
            return publicHalf.toArray(JAVA_BYTE);
        }

        @Override
        public int privateKeyBytes() {
            return (int) privateHalf.byteSize();
        }

        @Override
        public byte[] sign(byte[] message) {
            MemorySegment signature = scheme.buffer(Scheme.OUTPUT);
            long[] length = {signature.byteSize()};
            succeed(() -> (int) Library.SIGN.invokeExact(
                    scheme.handle(),
                    signature,
                    MemorySegment.ofArray(length),
                    MemorySegment.ofArray(message),
                    (long) message.length,
                    privateHalf));
            return signature.asSlice(0, length[0]).toArray(JAVA_BYTE);
        }

        @Override
        public boolean verifies(byte[] message, byte[] signature) {
            return call(() -> (int) Library.VERIFY.invokeExact(
                            scheme.handle(),
                            MemorySegment.ofArray(message),
                            (long) message.length,
                            MemorySegment.ofArray(signature),
                            (long) signature.length,
                            publicHalf))
                    == 0;
        }

        @Override
        public Encapsulation encapsulate() {
            MemorySegment ciphertext = scheme.buffer(Scheme.OUTPUT);
            MemorySegment secret = scheme.buffer(Scheme.SECRET);
            succeed(() -> (int) Library.ENCAPSULATE.invokeExact(scheme.handle(), ciphertext, secret, publicHalf));
            return new Encapsulation(Secret.of(secret.toArray(JAVA_BYTE)), ciphertext.toArray(JAVA_BYTE));
        }

        @Override
        public Secret decapsulate(byte[] ciphertext) {
            MemorySegment secret = scheme.buffer(Scheme.SECRET);
            succeed(() -> (int) Library.DECAPSULATE.invokeExact(
                    scheme.handle(), secret, MemorySegment.ofArray(ciphertext), privateHalf));
            return Secret.of(secret.toArray(JAVA_BYTE));
        }
    }

    private interface Downcall<T> {
        T run() throws Throwable;
    }

    private static void succeed(Downcall<Integer> call) {
        if (call(call) != 0) {
            throw new IllegalStateException("liboqs reported a failure");
        }
    }

    private static <T> T call(Downcall<T> call) {
        try {
            return call.run();
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
