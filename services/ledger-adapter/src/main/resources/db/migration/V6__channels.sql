CREATE INDEX ON pending (channel, contract, id);

-- Which replica submits to a contract on a channel.
CREATE TABLE lanes (
    channel  text NOT NULL,
    contract text NOT NULL,
    holder   uuid NOT NULL,
    until    timestamptz NOT NULL,
    PRIMARY KEY (channel, contract)
);

-- The blocks that hold records, by the count of the records before them.
CREATE TABLE block_positions (
    channel text NOT NULL,
    records bigint NOT NULL,
    block   bigint NOT NULL,
    PRIMARY KEY (channel, records)
);

-- How far a channel has been announced again, for a service that missed some of it.
CREATE TABLE replays (
    channel    text PRIMARY KEY,
    next_block bigint NOT NULL,
    records    bigint NOT NULL
);

-- Copies to a channel that are under way. Without a source, it comes from the local ledger's channel of that name.
CREATE TABLE copies (
    channel    text PRIMARY KEY,
    source     text,
    next_block bigint NOT NULL DEFAULT 0
);
