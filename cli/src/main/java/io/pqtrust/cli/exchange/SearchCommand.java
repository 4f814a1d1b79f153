package io.pqtrust.cli.exchange;

import io.pqtrust.api.kex.v1.Candidate;
import io.pqtrust.api.kex.v1.SearchUsersRequest;
import io.pqtrust.api.kex.v1.SearchUsersResponse;
import io.pqtrust.cli.command.Action;
import io.pqtrust.cli.command.Context;
import io.pqtrust.cli.command.Exit;
import io.pqtrust.cli.command.LookupWalletOption;
import io.pqtrust.cli.command.Table;
import io.pqtrust.client.Directory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "search",
        description = "List the users whose names start with some text, as kex-service reports them.",
        footer = "pqtrust search bo --within 'Bank B' --as alice")
public final class SearchCommand implements Action {
    @Parameters(
            paramLabel = "PREFIX",
            arity = "0..1",
            description = "The start of the common name, in any case, with or without accents (default: everyone).")
    private String prefix = "";

    @Option(
            names = "--within",
            paramLabel = "ORGANISATION",
            description = "Only the users with this O, or with a DC such as DC=bank,DC=example (default: all).")
    private String within = "";

    @Mixin
    private final LookupWalletOption asker = new LookupWalletOption();

    @Mixin
    private final PageOptions paging = new PageOptions();

    @Override
    public Exit run(Context context) {
        paging.check();
        Directory directory = asker.directory(context);
        PageOptions.Listing<Candidate> found = PageOptions.read(
                paging.cursor,
                paging.limit,
                (cursor, limit) -> directory.search(SearchUsersRequest.newBuilder()
                        .setPrefix(prefix)
                        .setWithin(within)
                        .setCursor(cursor)
                        .setLimit(limit)
                        .build()),
                SearchUsersResponse::getUsersList,
                SearchUsersResponse::getNextCursor);
        return found.print(
                "users",
                new Table<>(found.items())
                        .column("SERIAL", Candidate::getSerial)
                        .column("MEMBER", Candidate::getOrganisation)
                        .column("SUBJECT", Candidate::getSubject),
                context);
    }
}
