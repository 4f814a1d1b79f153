package io.pqtrust.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Message;
import io.pqtrust.api.ProblemException;
import io.pqtrust.crypto.CryptoException;
import io.pqtrust.pki.Problems;
import java.util.List;
import java.util.stream.Stream;

/**
 * A reader of outside bytes.
 *
 * @param seeds inputs that it accepts
 * @param refusals the exceptions that it documents. Any other that it throws is a finding
 */
public record Target(String name, List<byte[]> seeds, List<Class<? extends Exception>> refusals, Reader reader) {
    public interface Reader {
        void read(byte[] input) throws Exception;
    }

    /** A reader that refuses as libs/pki does. */
    public static Target of(String name, List<byte[]> seeds, Reader reader) {
        return new Target(name, seeds, List.of(ProblemException.class, CryptoException.class), reader);
    }

    public static List<byte[]> texts(String... seeds) {
        return Stream.of(seeds).map(seed -> seed.getBytes(UTF_8)).toList();
    }

    public static List<byte[]> messages(Message... seeds) {
        return Stream.of(seeds).map(Message::toByteArray).toList();
    }

    /** Uses what was read in several ways, of which one may be refused without hiding the others. */
    public static void attempt(Runnable... uses) {
        Stream.of(uses).forEach(Problems::refusal);
    }

    /** False if the input was refused. */
    boolean accepts(byte[] input) {
        try {
            reader.read(input);
            return true;
        } catch (Exception e) {
            if (refusals.stream().noneMatch(refusal -> refusal.isInstance(e))) {
                throw new AssertionError(name + " threw what it does not document", e);
            }
            return false;
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
