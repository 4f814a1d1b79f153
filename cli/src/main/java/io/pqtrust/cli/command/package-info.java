/** What every command works with: settings, files, output, errors and shared options. */
@NullMarked
package io.pqtrust.cli.command;

import org.jspecify.annotations.NullMarked;
