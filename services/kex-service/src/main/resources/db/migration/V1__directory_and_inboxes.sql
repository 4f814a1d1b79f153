-- A ref is a serial, a slash, and the hash of the issuer's key: a certificate's name across the consortium.
-- A position counts the ledger's records.
CREATE TABLE certificates (
    ref          text COLLATE "C" PRIMARY KEY,
    serial       text COLLATE "C" NOT NULL,
    identity_ref text COLLATE "C",
    position     bigint NOT NULL,
    record       bytea STORAGE EXTERNAL NOT NULL
);
CREATE INDEX ON certificates (serial);
CREATE INDEX ON certificates (identity_ref) WHERE identity_ref IS NOT NULL;

CREATE TABLE statuses (
    certificate text COLLATE "C" NOT NULL,
    sequence    bigint NOT NULL,
    signer      text COLLATE "C" NOT NULL,
    number      bigint NOT NULL,
    state       text NOT NULL CHECK (state IN ('active', 'held', 'revoked')),
    payload     bytea NOT NULL,
    anchored    boolean NOT NULL,
    PRIMARY KEY (certificate, sequence)
);
CREATE INDEX ON statuses (signer, number);

-- How many of each CA's status records are here without a gap.
CREATE TABLE authorities (
    ref     text COLLATE "C" PRIMARY KEY,
    applied bigint NOT NULL
);

CREATE TABLE heartbeats (
    signer       text COLLATE "C" NOT NULL,
    time         timestamptz NOT NULL,
    status_count bigint NOT NULL,
    signed       bytea STORAGE EXTERNAL NOT NULL,
    PRIMARY KEY (signer, time)
);

CREATE TABLE envelopes (
    id       text COLLATE "C" PRIMARY KEY,
    signed   bytea STORAGE EXTERNAL NOT NULL,
    anchored boolean NOT NULL
);

CREATE TABLE inboxes (
    recipient text COLLATE "C" NOT NULL,
    envelope  text COLLATE "C" NOT NULL REFERENCES envelopes,
    position  bigint NOT NULL,
    PRIMARY KEY (recipient, envelope)
);
CREATE INDEX ON inboxes (recipient, position);

CREATE TABLE login_challenges (
    id         text PRIMARY KEY,
    identity   text NOT NULL,
    challenge  bytea NOT NULL,
    expires_at timestamptz NOT NULL
);

CREATE TABLE user_tokens (
    hash       bytea PRIMARY KEY,
    identity   text NOT NULL,
    audience   text NOT NULL,
    expires_at timestamptz NOT NULL
);
CREATE INDEX ON user_tokens (expires_at);
