package io.pqtrust.compatibility;

import com.google.common.reflect.TypeToken;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The types and members that an application can compile against. Generated messages are left to buf. */
final class JavaListing {
    private static final String EMBEDDED =
            "io\\.pqtrust\\.(api|chaincode|client|crypto|pki|tls)\\.(?!(.*\\.)?(v[0-9]+|internal|awslc)\\.).*";

    private static final Pattern OWN_TYPE = Pattern.compile("io\\.pqtrust\\.([\\w$]+(?:\\.[\\w$]+)*)");
    private static final Pattern MEMBER = Pattern.compile(" (?:has|lets override) (?:protected |static )*(\\w+)");

    private JavaListing() {}

    static Listing today() throws IOException {
        var listing = new Listing();
        Classes.named(EMBEDDED)
                .filter(JavaListing::isReachable)
                .forEach(type -> add(type.getName().substring("io.pqtrust.".length()), type, listing));
        return listing;
    }

    /**
     * The promised types are those that the manual names, and those that the SDK's documented methods take or return. An
     * SDK type keeps all its members, and a library's type those that the manual names, and the ways to get one. No member is kept whose signature
     * has a type that is not promised.
     */
    static Listing documented(Listing all, Manual manual) {
        Set<String> named = all.lines()
                .map(JavaListing::owner)
                .filter(type -> manual.shows(type.substring(type.lastIndexOf('.') + 1)))
                .collect(Collectors.toSet());
        Set<String> types = new HashSet<>(named);
        List<String> reached;
        do {
            reached = all.lines()
                    .filter(line -> isSdk(line) ? types.contains(owner(line)) : named.contains(owner(line)))
                    .filter(line -> isShown(line, manual))
                    .flatMap(JavaListing::ownTypes)
                    .toList();
        } while (types.addAll(reached));
        return all.filter(line -> types.contains(owner(line))
                && (line.contains(Listing.NEEDS) || ownTypes(line).allMatch(types::contains))
                && (isSdk(line) || isShown(line, manual)));
    }

    private static boolean isShown(String line, Manual manual) {
        String type = owner(line);
        boolean named = manual.shows(type.replaceAll(".*[.$]", ""));
        boolean givesOne = line.contains(" has static ") && line.endsWith(": io.pqtrust." + type);
        boolean constant = givesOne && !line.contains("(");
        return member(line)
                .map(name -> constant || manual.shows(name) || (named && (givesOne || name.equals("<init>"))))
                .orElse(true);
    }

    private static boolean isSdk(String line) {
        return line.startsWith("client.");
    }

    private static String owner(String line) {
        return line.split("[ <]", 2)[0];
    }

    private static Optional<String> member(String line) {
        return MEMBER.matcher(line)
                .results()
                .findFirst()
                .map(match -> match.group(1).replaceAll("^new$", "<init>"));
    }

    private static Stream<String> ownTypes(String line) {
        return OWN_TYPE.matcher(line)
                .results()
                .map(match -> match.group(1))
                .filter(type -> !type.matches(".*\\.v[0-9]+\\..*"));
    }

    static void add(String name, Class<?> type, Listing listing) {
        listing.offer(name + parameters(type.getTypeParameters()) + " is " + kind(type));
        TypeToken.of(type).getTypes().stream()
                .filter(above -> above.getRawType() != type && above.getRawType() != Object.class)
                .filter(above -> isReachable(above.getRawType()))
                .forEach(above -> listing.offer(name + " is a " + above));
        boolean constructible = Stream.of(type.getDeclaredConstructors()).anyMatch(JavaListing::isVisible);
        boolean open =
                !type.isSealed() && !Modifier.isFinal(type.getModifiers()) && (type.isInterface() || constructible);
        String extension = name + " can be extended";
        if (open) {
            listing.offer(extension);
        }
        if (type.isSealed()) {
            // A switch over its subtypes would no longer be exhaustive.
            listing.offer(name + " is switched over");
            Stream.of(type.getPermittedSubclasses())
                    .forEach(subtype -> listing.demand(name + " is switched over", subtype.getName()));
        }
        members(type).forEach(member -> {
            listing.offer(name + " has " + describe(member));
            if (open && Modifier.isAbstract(member.getModifiers())) {
                listing.demand(extension, describe(member));
            }
            if (open && member instanceof Method && (member.getModifiers() & (Modifier.FINAL | Modifier.STATIC)) == 0) {
                listing.offer(name + " lets override " + describe(member));
            }
        });
    }

    /** Inherited ones too, so that a member may move up. */
    private static Stream<Member> members(Class<?> type) {
        return Stream.<Member[]>of(
                        type.getDeclaredConstructors(),
                        type.getDeclaredFields(),
                        type.getDeclaredMethods(),
                        type.getFields(),
                        type.getMethods())
                .flatMap(Stream::of)
                .filter(member -> isVisible(member) && !member.isSynthetic())
                .filter(member -> member.getDeclaringClass().getName().startsWith("io.pqtrust.")
                        || Modifier.isAbstract(member.getModifiers()))
                .filter(member -> !(member instanceof Method method && isEveryObjects(method)));
    }

    private static boolean isEveryObjects(Method method) {
        return Stream.of(Object.class.getMethods())
                .anyMatch(own -> own.getName().equals(method.getName())
                        && Arrays.equals(own.getParameterTypes(), method.getParameterTypes()));
    }

    private static String describe(Member member) {
        String modifiers = Modifier.toString(member.getModifiers() & (Modifier.PROTECTED | Modifier.STATIC));
        return (modifiers + " "
                        + switch (member) {
                            case Field field ->
                                field.getName() + ": " + field.getGenericType().getTypeName();
                            case Method method ->
                                method.getName() + signature(method) + ": "
                                        + method.getGenericReturnType().getTypeName();
                            default -> "new" + signature((Constructor<?>) member);
                        })
                .strip();
    }

    private static String signature(Executable code) {
        return parameters(code.getTypeParameters())
                + "(" + names(code.getGenericParameterTypes()) + (code.isVarArgs() ? "..." : "") + ")"
                + (code.getExceptionTypes().length == 0 ? "" : " throws " + names(code.getGenericExceptionTypes()));
    }

    private static String parameters(TypeVariable<?>[] variables) {
        return Stream.of(variables)
                .map(variable -> "<" + variable + " extends " + names(variable.getBounds()) + ">")
                .collect(Collectors.joining());
    }

    private static String names(Type[] types) {
        return Stream.of(types).map(Type::getTypeName).collect(Collectors.joining(", "));
    }

    private static String kind(Class<?> type) {
        if (type.isInterface()) {
            return "an interface";
        }
        return Modifier.isAbstract(type.getModifiers()) && !type.isEnum() ? "an abstract class" : "a class";
    }

    private static boolean isVisible(Member member) {
        return (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0;
    }

    private static boolean isReachable(Class<?> type) {
        return (type.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0
                && (type.getEnclosingClass() == null || isReachable(type.getEnclosingClass()));
    }
}
