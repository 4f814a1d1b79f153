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

-- The status of each certificate that was revoked as superseded, with its signature.
CREATE TABLE supersessions (
    certificate text COLLATE "C" PRIMARY KEY,
    signed      bytea STORAGE EXTERNAL NOT NULL
);

-- A sender or a recipient is a user: an organisation and a user id. A summary is the Exchange message that lists show.
CREATE TABLE envelopes (
    id         text COLLATE "C" PRIMARY KEY,
    record_id  bytea NOT NULL,
    sender     text COLLATE "C" NOT NULL,
    expires_at timestamptz NOT NULL,
    summary    bytea NOT NULL,
    signed     bytea STORAGE EXTERNAL NOT NULL,
    anchored   boolean NOT NULL
);

-- A confirmation has a record's id from when it is sent, and its content once it is anchored.
CREATE TABLE inboxes (
    envelope        text COLLATE "C" NOT NULL REFERENCES envelopes,
    recipient       text COLLATE "C" NOT NULL,
    position        bigint NOT NULL,
    serial          text COLLATE "C" NOT NULL,
    subject         text NOT NULL,
    confirmation_id bytea,
    confirmation    bytea STORAGE EXTERNAL,
    PRIMARY KEY (envelope, recipient)
);
CREATE INDEX ON inboxes (recipient, position);
CREATE INDEX ON inboxes (position);

CREATE TABLE prekey_batches (
    record_id bytea PRIMARY KEY,
    signed    bytea STORAGE EXTERNAL NOT NULL
);

-- A holder is the ref of a KEM certificate. A prekey is available until it is spent or withdrawn.
CREATE TABLE prekeys (
    id               bytea PRIMARY KEY,
    holder           text COLLATE "C" NOT NULL,
    batch            bytea NOT NULL REFERENCES prekey_batches,
    ciphertext_bytes integer NOT NULL,
    expires_at       timestamptz NOT NULL,
    available        boolean NOT NULL DEFAULT true,
    offers           bigint NOT NULL DEFAULT 0
);
CREATE INDEX ON prekeys (holder) WHERE available;

CREATE TABLE prekey_stocks (
    holder text COLLATE "C" PRIMARY KEY,
    share  integer NOT NULL
);

-- What each sender has spent since the holder's last batch.
CREATE TABLE prekey_spending (
    holder text COLLATE "C" NOT NULL,
    sender text COLLATE "C" NOT NULL,
    spent  integer NOT NULL,
    PRIMARY KEY (holder, sender)
);

-- Each holder's last batch that was published through this service.
CREATE TABLE prekey_submissions (
    holder    text COLLATE "C" PRIMARY KEY,
    record_id bytea NOT NULL
);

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

-- Finds identity certificates by user and by name. A term is the hash of one attribute of the subject.
CREATE TABLE identities (
    ref      text COLLATE "C" PRIMARY KEY REFERENCES certificates,
    user_id  uuid NOT NULL,
    position bigint NOT NULL,
    terms    text[] NOT NULL
);
CREATE INDEX ON identities (user_id);
CREATE INDEX ON identities USING gin (terms);

-- A user's private keys, sealed under the password and then the master key. Each deposit gets a new id.
CREATE TABLE deposits (
    id         uuid PRIMARY KEY,
    identity   text COLLATE "C" NOT NULL UNIQUE,
    sealed     bytea STORAGE EXTERNAL NOT NULL,
    expires_at timestamptz NOT NULL
);

-- The tokens that a deposit's password gave, each with the keys sealed under the token and then the master key.
CREATE TABLE deposit_tokens (
    hash    bytea PRIMARY KEY REFERENCES user_tokens ON DELETE CASCADE,
    deposit uuid NOT NULL REFERENCES deposits ON DELETE CASCADE,
    -- Null for a token that is for another audience.
    sealed  bytea STORAGE EXTERNAL
);
CREATE INDEX ON deposit_tokens (deposit);
