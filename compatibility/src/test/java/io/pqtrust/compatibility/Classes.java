package io.pqtrust.compatibility;

import com.google.common.reflect.ClassPath;
import java.io.IOException;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the project's classes. */
final class Classes {
    private Classes() {}

    static Stream<Class<?>> named(String pattern) throws IOException {
        Pattern names = Pattern.compile(pattern);
        return ClassPath.from(Classes.class.getClassLoader()).getAllClasses().stream()
                .filter(found -> names.matcher(found.getName()).matches())
                .map(ClassPath.ClassInfo::load);
    }
}
