package io.pqtrust.crypto.awslc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.pqtrust.api.Arguments;
import io.pqtrust.crypto.Catalogue;
import io.pqtrust.crypto.Engines;
import io.pqtrust.crypto.PrivateKey;
import java.io.IOException;
import java.lang.foreign.Linker;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1Object;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoadingTest {
    @TempDir
    Path directory;

    @Test
    void loading_leaves_no_file_behind() {
        assertThat(LibraryFile.load(Built.library(), directory).find("pqtrust_sign"))
                .isPresent();
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void without_the_library_bouncy_castle_signs_and_says_why() throws Exception {
        assertThat(startWith(null)).startsWith("bouncycastle runs every").contains("no library for", "install cargo");
    }

    @Test
    void with_a_broken_library_bouncy_castle_signs_and_says_why() throws Exception {
        assertThat(startWith(broken())).startsWith("bouncycastle runs every").contains("does not load");
    }

    @Test
    void with_the_library_the_native_engine_signs() throws Exception {
        assertThat(startWith(Built.library())).startsWith("native runs ML-DSA-44");
    }

    @Test
    void without_native_access_bouncy_castle_signs_and_java_prints_no_warning() throws Exception {
        Process java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Program.class.getName())
                .redirectErrorStream(true)
                .start();

        assertThat(java.inputReader().readAllLines())
                .singleElement()
                .asString()
                .startsWith("bouncycastle runs every")
                .contains("--enable-native-access");
    }

    @Test
    void a_missing_temporary_directory_is_named_as_the_cause() throws IOException {
        URL library = broken();
        assertThatIllegalStateException()
                .isThrownBy(() -> LibraryFile.load(library, directory.resolve("absent")))
                .withMessageContainingAll("absent", "java.io.tmpdir");
    }

    @Test
    void a_library_without_our_functions_is_refused() {
        assertThatIllegalStateException()
                .isThrownBy(() -> new Library(Linker.nativeLinker().defaultLookup()))
                .withMessageContaining("lacks pqtrust_load");
    }

    @ParameterizedTest
    @CsvSource({
        "Linux, amd64, linux-x86_64",
        "Linux, aarch64, linux-aarch64",
        "Mac OS X, x86_64, macos-x86_64",
        "Mac OS X, aarch64, macos-aarch64"
    })
    void each_platform_has_its_own_library(String system, String processor, String expected) {
        assertThat(LibraryFile.platform(system, processor)).isEqualTo(expected);
    }

    private URL broken() throws IOException {
        return Files.writeString(directory.resolve("broken"), "not a library")
                .toUri()
                .toURL();
    }

    /** Chooses the engines afresh, in a class loader whose jar holds this library or none. */
    private static String startWith(URL library) throws Exception {
        URL[] classPath = Stream.of(Program.class, NativeEngine.class, Engines.class, Arguments.class, ASN1Object.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        try (var loader = new URLClassLoader(classPath, ClassLoader.getPlatformClassLoader()) {
            @Override
            public URL findResource(String name) {
                return name.contains("pqtrust_native") ? library : super.findResource(name);
            }
        }) {
            Object program =
                    loader.loadClass(Program.class.getName()).getConstructor().newInstance();
            return (String) ((Supplier<?>) program).get();
        }
    }

    public static final class Program implements Supplier<String> {
        public static void main(String[] args) {
            System.out.println(new Program().get());
        }

        @Override
        public String get() {
            PrivateKey key = PrivateKey.generate(Catalogue.ML_DSA_44);
            byte[] message = {1};
            return key.publicKey().verifies(message, key.sign(message)) ? Engines.describe() : "it cannot sign";
        }
    }
}
