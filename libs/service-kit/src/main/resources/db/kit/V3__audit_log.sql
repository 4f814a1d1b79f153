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
