-- The key that seals every secret in this database, itself sealed under each master key that is not retired.
CREATE TABLE kit.master_keys (
    id         text PRIMARY KEY,
    data_key   bytea,
    added_at   timestamptz NOT NULL,
    seen_at    timestamptz NOT NULL,
    retired_at timestamptz,
    CHECK ((data_key IS NULL) <> (retired_at IS NULL))
);

-- A token that has ended stays, so that its holder is told why and its name is never another's.
CREATE TABLE kit.tokens (
    number     bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    name       text PRIMARY KEY,
    hash       bytea NOT NULL UNIQUE,
    role       text NOT NULL,
    issuers    text[] NOT NULL DEFAULT '{}',
    names      text[] NOT NULL DEFAULT '{}',
    created_at timestamptz NOT NULL,
    created_by text NOT NULL,
    expires_at timestamptz,
    revoked_at timestamptz
);

-- The first answer to each write that carried an Idempotency-Key.
CREATE TABLE kit.answers (
    id         bytea PRIMARY KEY,
    request    bytea NOT NULL,
    answer     bytea STORAGE EXTERNAL NOT NULL,
    created_at timestamptz NOT NULL
);
CREATE INDEX ON kit.answers (created_at);

CREATE TABLE kit.outbox (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    record_id  bytea NOT NULL UNIQUE,
    record     bytea STORAGE EXTERNAL NOT NULL,
    series     text,
    created_at timestamptz NOT NULL,
    send_at    timestamptz NOT NULL,
    sends      integer NOT NULL DEFAULT 0
);
CREATE INDEX ON kit.outbox (series) WHERE series IS NOT NULL;

-- A record is either placed in a transaction or rejected with a reason.
CREATE TABLE kit.anchors (
    record_id bytea NOT NULL,
    channel   text NOT NULL,
    tx_id     text,
    block     bigint,
    reason    text,
    PRIMARY KEY (record_id, channel),
    CHECK ((tx_id IS NULL) <> (reason IS NULL))
);

CREATE TABLE kit.trust_lists (
    sequence bigint PRIMARY KEY,
    signed   bytea NOT NULL
);

-- The passwords tried for a sealed secret since the last right one.
CREATE TABLE kit.guesses (
    context text PRIMARY KEY,
    guesses integer NOT NULL,
    until   timestamptz NOT NULL
);
