CREATE TABLE pending (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    channel   text NOT NULL,
    record_id bytea NOT NULL,
    contract  text NOT NULL,
    record    bytea STORAGE EXTERNAL NOT NULL,
    deferrals integer NOT NULL DEFAULT 0,
    due_at    timestamptz NOT NULL,
    UNIQUE (channel, record_id)
);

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
