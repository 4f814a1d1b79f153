package io.pqtrust.cli;

/** A command that does something, as opposed to one that only groups others. */
interface Action {
    Exit run(Context context);
}
