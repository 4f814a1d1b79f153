package io.pqtrust.compatibility;

import io.pqtrust.client.Protocol;
import io.pqtrust.client.Service;
import java.io.IOException;
import java.lang.classfile.AnnotationValue;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.Utf8Entry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * The environment variables that each program reads, taken from its compiled classes. A name that occurs only within a
 * message does not count.
 */
final class SettingListing {
    /** A Spring property, by itself or in a placeholder, or one of the variables that the adapter looks up by name. */
    static final Pattern OF_A_SERVICE =
            Pattern.compile("(?<=\\$\\{)pqtrust\\.[a-z.-]+|^pqtrust\\.[a-z.-]+$|^PQTRUST_FABRIC_\\w+$");

    private static final Pattern VARIABLE = Pattern.compile("^(PQTRUST|CHAINCODE|CORE)_\\w+$");

    private SettingListing() {}

    static Listing today() throws IOException {
        var listing = new Listing();
        for (Service service : Service.values()) {
            add(service.toString(), OF_A_SERVICE, classes("libs/service-kit", "services/" + service), listing);
            for (Protocol protocol : Protocol.values()) {
                listing.offer("a client reads " + service.variable(protocol));
            }
        }
        add("a client", VARIABLE, classes("libs/crypto", "client", "cli"), listing);
        add("chaincode", VARIABLE, classes("chaincode"), listing);
        add("the lab", Pattern.compile("^PQTRUST_LAB_\\w+$"), classes("lab"), listing);
        add("the dev stack", Pattern.compile("^PQTRUST_DEV_\\w+$"), classes("devstack"), listing);
        return listing;
    }

    /** The classes are keyed by their descriptors. */
    static void add(String program, Pattern names, Map<String, ClassModel> classes, Listing listing) {
        classes.values().stream()
                .flatMap(type -> Stream.concat(
                        StreamSupport.stream(type.constantPool().spliterator(), false)
                                .filter(Utf8Entry.class::isInstance)
                                .flatMap(text -> names.matcher((Utf8Entry) text).results())
                                .map(match -> match.group()),
                        configurationPrefix(type).flatMap(prefix -> properties(prefix, type, classes))))
                .forEach(name -> listing.offer(program + " reads "
                        + name.replaceAll("[.-]|(?<=[a-z])(?=[A-Z])", "_").toUpperCase(Locale.ROOT)));
    }

    static Map<String, ClassModel> classesIn(List<Path> directories) throws IOException {
        Map<String, ClassModel> classes = new HashMap<>();
        for (Path directory : directories) {
            try (Stream<Path> files =
                    Files.find(directory, 20, (file, _) -> file.toString().endsWith(".class"))) {
                for (Path file : files.toList()) {
                    ClassModel type = ClassFile.of().parse(file);
                    classes.put(type.thisClass().asSymbol().descriptorString(), type);
                }
            }
        }
        return classes;
    }

    private static Map<String, ClassModel> classes(String... modules) throws IOException {
        return classesIn(Stream.of(modules)
                .map(module -> Release.CHECKOUT.resolve(module + "/target/classes"))
                .toList());
    }

    /** A record that is bound before there are beans has a constant in place of the annotation. */
    private static Stream<String> configurationPrefix(ClassModel type) {
        Stream<String> constant = type.fields().stream()
                .filter(field -> field.fieldName().equalsString("PREFIX"))
                .flatMap(field -> field.findAttribute(Attributes.constantValue()).stream())
                .map(value -> value.constant().constantValue().toString());
        Stream<String> annotated = type.findAttribute(Attributes.runtimeVisibleAnnotations()).stream()
                .flatMap(attribute -> attribute.annotations().stream())
                .filter(annotation -> annotation.classSymbol().displayName().equals("ConfigurationProperties"))
                .map(annotation -> ((AnnotationValue.OfString)
                                annotation.elements().getFirst().value())
                        .stringValue());
        return Stream.concat(constant, annotated).filter(prefix -> prefix.startsWith("pqtrust"));
    }

    /** Spring binds a record's components, and those of the records within it. */
    private static Stream<String> properties(String name, ClassModel type, Map<String, ClassModel> classes) {
        if (type == null || type.findAttribute(Attributes.record()).isEmpty()) {
            return Stream.of(name);
        }
        return type.findAttribute(Attributes.record()).orElseThrow().components().stream()
                .flatMap(component -> properties(
                        name + "." + component.name(),
                        classes.get(component.descriptor().stringValue()),
                        classes));
    }
}
