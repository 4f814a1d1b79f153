package io.pqtrust.cli.exchange;

import picocli.CommandLine.Command;

@Command(
        name = "exchange",
        description = "Agree on a secret key with other users.",
        subcommands = {
            ExchangeSendCommand.class,
            ExchangeReceiveCommand.class,
            InboxCommands.Listing.class,
            InboxCommands.Watch.class,
            ExchangeSentCommand.class,
            ExchangeStatusCommand.class,
            PrekeysCommand.class
        },
        footer = {
            "pqtrust exchange send --from alice --to bob --key-out alice.key",
            "pqtrust exchange list --as bob --waiting"
        })
public final class ExchangeCommands {}
