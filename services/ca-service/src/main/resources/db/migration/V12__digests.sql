-- The keys that sign digest batches and receipts. An issuer's key has one at a time that is not held or revoked.
CREATE TABLE receipt_keys (
    serial    text COLLATE "C" PRIMARY KEY REFERENCES certificates,
    authority text COLLATE "C" NOT NULL REFERENCES issuer_keys,
    -- What the key store needs to sign with it.
    handle    bytea NOT NULL
);

CREATE TABLE digest_batches (
    record_id bytea PRIMARY KEY,
    number    bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    -- A LedgerRecord.
    record    bytea STORAGE EXTERNAL NOT NULL,
    -- The certificates in the order of the leaves, and the SHA-256 of each.
    serials   text[] NOT NULL,
    leaves    bytea[] NOT NULL
);

CREATE INDEX certificates_awaiting_batch ON certificates (authority, number) WHERE digest AND record_id IS NULL;

-- An order in which to list them.
ALTER TABLE statuses ADD position bigint GENERATED ALWAYS AS IDENTITY UNIQUE;
