package io.pqtrust.loadtest;

/** A service answered, and not as it should have. */
final class WrongAnswerException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private WrongAnswerException(String expected) {
        super("wrong answer: expected " + expected);
    }

    static void unless(boolean holds, String expected) {
        if (!holds) {
            throw new WrongAnswerException(expected);
        }
    }
}
