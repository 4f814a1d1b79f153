package io.pqtrust.e2e;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives a test class's constructor the one {@link Stack} of the run. Its tests run one at a time, beside those of other
 * classes. They find whatever others left, and must leave the stack healthy. A class that counts or compares all that
 * the stack holds, or changes it for everyone, is also {@link org.junit.jupiter.api.parallel.Isolated}.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(SharedStack.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@interface StackTest {}
