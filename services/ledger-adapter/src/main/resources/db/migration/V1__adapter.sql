CREATE TABLE pending (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    channel     text NOT NULL,
    record_id   bytea NOT NULL,
    contract    text NOT NULL,
    record      bytea STORAGE EXTERNAL NOT NULL,
    deferrals   integer NOT NULL DEFAULT 0,
    due_at      timestamptz NOT NULL,
    -- The W3C trace context that the record came with, if it is traced.
    traceparent text,
    UNIQUE (channel, record_id)
);
CREATE INDEX ON pending (channel, contract, id);

CREATE TABLE checkpoints (
    channel    text PRIMARY KEY,
    ledger     text NOT NULL,
    next_block bigint NOT NULL DEFAULT 0,
    records    bigint NOT NULL DEFAULT 0
);

-- Where each record is, so that a sender who missed the announcement can be answered again.
CREATE TABLE placements (
    channel   text NOT NULL,
    record_id bytea NOT NULL,
    placement bytea NOT NULL,
    PRIMARY KEY (channel, record_id)
);

-- The single-node local ledger. Both tables stay empty on Fabric.
CREATE TABLE local_blocks (
    channel text NOT NULL,
    number  bigint NOT NULL,
    hash    bytea NOT NULL,
    data    bytea STORAGE EXTERNAL NOT NULL,
    PRIMARY KEY (channel, number)
);

CREATE TABLE local_state (
    channel  text NOT NULL,
    contract text NOT NULL,
    key      text COLLATE "C" NOT NULL,
    value    bytea STORAGE EXTERNAL NOT NULL,
    PRIMARY KEY (channel, contract, key)
);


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
