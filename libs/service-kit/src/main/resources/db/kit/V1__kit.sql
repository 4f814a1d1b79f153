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

-- A record waits once for each channel.
CREATE TABLE kit.outbox (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    record_id   bytea NOT NULL,
    channel     text NOT NULL,
    record      bytea STORAGE EXTERNAL NOT NULL,
    series      text,
    created_at  timestamptz NOT NULL,
    send_at     timestamptz NOT NULL,
    sends       integer NOT NULL DEFAULT 0,
    -- The W3C trace context of the request that wrote the record, if that request is traced.
    traceparent text,
    UNIQUE (record_id, channel)
);
CREATE INDEX ON kit.outbox (series) WHERE series IS NOT NULL;
CREATE INDEX ON kit.outbox (send_at, id);

-- A record is either placed in a transaction or rejected with a reason.
CREATE TABLE kit.anchors (
    record_id bytea NOT NULL,
    channel   text NOT NULL,
    tx_id     text,
    block     bigint,
    reason    text,
    -- Whether the transaction is one of the local ledger, which a move to Fabric replaces.
    local     boolean NOT NULL DEFAULT false,
    PRIMARY KEY (record_id, channel),
    CHECK ((tx_id IS NULL) <> (reason IS NULL))
);

-- How far each channel has been followed, in positions.
CREATE TABLE kit.cursors (
    channel text PRIMARY KEY,
    local   boolean NOT NULL DEFAULT true,
    applied bigint NOT NULL DEFAULT 0,
    -- The highest that was announced. Beyond applied, something is missing.
    seen    bigint NOT NULL DEFAULT 0,
    -- Those applied from the local ledger before a move to Fabric, where positions start again.
    carried bigint NOT NULL DEFAULT 0,
    -- The inquiry that was last answered, and the position that the channel had reached then.
    inquiry text,
    extent  bigint NOT NULL DEFAULT 0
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

-- Entries that have committed with their acts, and wait for a place in the chain.
CREATE TABLE kit.audit_queue (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    time    timestamptz NOT NULL,
    actor   text NOT NULL,
    role    text NOT NULL,
    action  text NOT NULL,
    outcome text NOT NULL,
    detail  text NOT NULL
);

CREATE TABLE kit.audit_log (
    sequence bigint PRIMARY KEY,
    version  integer NOT NULL,
    time     timestamptz NOT NULL,
    actor    text NOT NULL,
    role     text NOT NULL,
    action   text NOT NULL,
    outcome  text NOT NULL,
    detail   text NOT NULL,
    hash     bytea NOT NULL
);

-- A subject gets a new revision with every transaction that changes it, so a replica can tell whether what it
-- remembers is current. Revisions are random, so that a restored database repeats none.
CREATE TABLE kit.revisions (
    subject  text PRIMARY KEY,
    revision uuid NOT NULL DEFAULT gen_random_uuid()
);

-- For a deferred trigger, whose argument is the subject. Its lock is then the last that a transaction takes.
CREATE FUNCTION kit.revise() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF current_setting('pqtrust.revised_' || TG_ARGV[0], true) IS DISTINCT FROM 'yes' THEN
        PERFORM pg_advisory_xact_lock(hashtext('revisions')), set_config('pqtrust.revised_' || TG_ARGV[0], 'yes', true);
        UPDATE kit.revisions SET revision = DEFAULT WHERE subject = TG_ARGV[0];
    END IF;
    RETURN NULL;
END $$;

INSERT INTO kit.revisions (subject) VALUES ('rules');

CREATE CONSTRAINT TRIGGER revise AFTER INSERT OR UPDATE OR DELETE ON kit.tokens
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION kit.revise('rules');
CREATE CONSTRAINT TRIGGER revise AFTER INSERT OR UPDATE OR DELETE ON kit.trust_lists
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION kit.revise('rules');
