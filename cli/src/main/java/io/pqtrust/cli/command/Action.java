package io.pqtrust.cli.command;

/** A command that does something, as opposed to one that only groups others. */
public interface Action {
    Exit run(Context context);
}
