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
