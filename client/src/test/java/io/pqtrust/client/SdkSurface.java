package io.pqtrust.client;

import com.google.common.reflect.ClassPath;
import io.pqtrust.client.wallet.WalletStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What an application can call: all that is public in the SDK and, in the libraries under it, the ways to make what the
 * SDK takes or returns, and every member that a release has promised.
 */
final class SdkSurface {
    private static final Pattern HIDDEN = Pattern.compile("\\.(internal|awslc|v\\d+)\\.");
    private static final Pattern LIBRARY = Pattern.compile("io\\.pqtrust\\.(crypto|pki|tls)\\..*");
    private static final Set<String> FACTORIES = Set.of("parse", "tryParse", "of", "decode", "named");
    private static final String PROMISED = promised();

    /** The SDK's own types, and then the libraries' that it mentions. */
    static final List<Class<?>> TYPES = types();

    static final List<Executable> MEMBERS =
            TYPES.stream().flatMap(SdkSurface::members).toList();

    private SdkSurface() {}

    static String nameOf(Executable member) {
        return member.getDeclaringClass().getName() + "#" + simpleName(member)
                + Stream.of(member.getParameters())
                        .map(parameter -> parameter.getType().getSimpleName() + " " + parameter.getName())
                        .collect(Collectors.joining(", ", "(", ")"));
    }

    private static List<Class<?>> types() {
        List<Class<?>> all;
        try {
            all = ClassPath.from(PqTrust.class.getClassLoader()).getAllClasses().stream()
                    .filter(found -> found.getName().matches("io\\.pqtrust\\.(client|crypto|pki|tls)\\..*"))
                    .filter(found -> !HIDDEN.matcher(found.getName()).find())
                    .filter(found -> !found.url().getPath().matches(".*(/test-classes/|-tests\\.jar).*"))
                    .<Class<?>>map(ClassPath.ClassInfo::load)
                    .filter(type -> isPublic(type) && !Throwable.class.isAssignableFrom(type))
                    .sorted(Comparator.comparing(Class::getName))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List<Class<?>> types =
                new ArrayList<>(all.stream().filter(type -> !isLibrary(type)).toList());
        String signatures = types.stream()
                .flatMap(SdkSurface::members)
                .map(Executable::toGenericString)
                .collect(Collectors.joining("\n"));
        all.stream()
                .filter(SdkSurface::isLibrary)
                .filter(type -> PROMISED.contains(listed(type) + " ")
                        || Pattern.compile(Pattern.quote(type.getName()) + "\\b")
                                .matcher(signatures)
                                .find())
                .forEach(types::add);
        return List.copyOf(types);
    }

    private static Stream<Executable> members(Class<?> type) {
        return Stream.<Executable>concat(
                        Stream.of(type.getDeclaredConstructors()), Stream.of(type.getDeclaredMethods()))
                .filter(member -> Modifier.isPublic(member.getModifiers()) && !member.isSynthetic())
                .filter(member -> !type.isInterface() || Modifier.isStatic(member.getModifiers()))
                // The SDK calls a store, and an application only makes one.
                .filter(member -> !(WalletStore.class.isAssignableFrom(type) && member instanceof Method))
                // Java itself defines what these do.
                .filter(member -> !member.getName().equals("equals")
                        && !(type.isEnum() && member.getName().equals("valueOf")))
                .filter(member -> Stream.of(member.getParameterTypes())
                        .noneMatch(parameter -> parameter.getName().contains(".internal.")))
                // The SDK's records are its results, which no application makes.
                .filter(member ->
                        isLibrary(type) ? isOffered(member) : !(type.isRecord() && member instanceof Constructor))
                .sorted(Comparator.comparing(SdkSurface::nameOf));
    }

    private static boolean isOffered(Executable member) {
        String has = listed(member.getDeclaringClass()) + " has ";
        return Modifier.isStatic(member.getModifiers())
                ? FACTORIES.contains(member.getName()) || PROMISED.contains(has + "static " + member.getName() + "(")
                : PROMISED.contains(has + simpleName(member) + "(");
    }

    private static String simpleName(Executable member) {
        return member instanceof Method ? member.getName() : "new";
    }

    private static boolean isPublic(Class<?> type) {
        return Modifier.isPublic(type.getModifiers())
                && (type.getEnclosingClass() == null || isPublic(type.getEnclosingClass()));
    }

    private static boolean isLibrary(Class<?> type) {
        return LIBRARY.matcher(type.getName()).matches();
    }

    /** How a line about this type starts in a release's listing. */
    private static String listed(Class<?> type) {
        return "\n" + type.getName().substring("io.pqtrust.".length());
    }

    private static String promised() {
        var listings = new StringBuilder();
        try (Stream<Path> releases =
                Files.list(Path.of(System.getProperty("pqtrust.checkout"), "compatibility/releases"))) {
            for (Path release : releases.toList()) {
                listings.append('\n').append(Files.readString(release.resolve("interfaces/java.txt")));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return listings.toString();
    }
}
