CREATE EXTENSION IF NOT EXISTS pg_trgm;

-- A ref is a serial, a slash, and the hash of the issuer's key: a certificate's name across the consortium.
CREATE TABLE certificates (
    serial       text COLLATE "C" PRIMARY KEY,
    number       bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    ref          text COLLATE "C" NOT NULL,
    issuer_ref   text COLLATE "C" NOT NULL,
    identity_ref text COLLATE "C",
    der          bytea STORAGE EXTERNAL NOT NULL,
    issuer       text NOT NULL,
    -- The serial of the issuer's key that states its status.
    authority    text COLLATE "C" NOT NULL,
    profile      text NOT NULL,
    -- The serial of the first certificate among those that renew each other.
    line         text COLLATE "C" NOT NULL,
    renewed_by   text COLLATE "C",
    -- The DER name behind a pseudonymous subject.
    holder       bytea,
    digest       boolean NOT NULL,
    -- The record that anchors it. For a digest, null until a batch covers it.
    record_id    bytea,
    -- Copied from the certificate, to search by. Each folded name is between line feeds.
    names        text NOT NULL,
    -- The first eight bytes of each one's SHA-256, since a name may be longer than an index takes.
    terms        bigint[] NOT NULL DEFAULT '{}',
    algorithm    text NOT NULL,
    user_id      uuid,
    not_after    timestamptz NOT NULL
);
CREATE INDEX ON certificates (identity_ref) WHERE identity_ref IS NOT NULL;
CREATE INDEX ON certificates (line) WHERE line <> serial;
CREATE INDEX ON certificates (user_id) WHERE user_id IS NOT NULL;
CREATE INDEX ON certificates (not_after);
-- For parts of names, and for whole ones. A short pending list keeps both a search and the insert that empties it quick.
CREATE INDEX ON certificates USING gin (names gin_trgm_ops) WITH (gin_pending_list_limit = 256);
CREATE INDEX ON certificates USING gin (terms) WITH (gin_pending_list_limit = 64);
-- Otherwise ANALYZE reads thousands of certificates, to learn that they differ.
ALTER TABLE certificates ALTER der SET STATISTICS 0;

-- The ancestors of an issuer that an outside CA signed. Each is a CertificateRecord.
CREATE TABLE outside_certificates (
    ref    text COLLATE "C" PRIMARY KEY,
    record bytea NOT NULL
);

CREATE TABLE issuers (
    name            text PRIMARY KEY,
    number          bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    -- An IssuerPolicy message.
    policy          bytea NOT NULL DEFAULT '',
    retired         boolean NOT NULL DEFAULT false,
    -- A key that waits for an outside CA's certificate, and its DER request.
    waiting_handle  bytea,
    waiting_request bytea
);

-- An issuer's current key is that of its highest generation.
CREATE TABLE issuer_keys (
    serial          text COLLATE "C" PRIMARY KEY REFERENCES certificates,
    issuer          text NOT NULL REFERENCES issuers,
    generation      integer NOT NULL,
    -- What the key store needs to sign with it.
    handle          bytea NOT NULL,
    not_after       timestamptz NOT NULL,
    status_count    bigint NOT NULL DEFAULT 0,
    heartbeat_at    timestamptz NOT NULL DEFAULT '-infinity',
    heartbeat_count bigint NOT NULL DEFAULT 0,
    UNIQUE (issuer, generation)
);

CREATE TABLE statuses (
    certificate text COLLATE "C" NOT NULL,
    sequence    bigint NOT NULL,
    authority   text COLLATE "C" NOT NULL REFERENCES issuer_keys,
    number      bigint NOT NULL,
    payload     bytea NOT NULL,
    signature   bytea STORAGE EXTERNAL NOT NULL,
    record_id   bytea NOT NULL,
    -- Copied from the payload, to build CRLs and to search by. The reason is RFC 5280's number.
    serial      text COLLATE "C" NOT NULL,
    state       text NOT NULL CHECK (state IN ('active', 'held', 'revoked')),
    reason      integer NOT NULL,
    time        timestamptz NOT NULL,
    -- An order in which to list them.
    position    bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    PRIMARY KEY (certificate, sequence)
);
-- Not unique: a database that signed before it learnt of its restore has given some numbers out again.
CREATE INDEX ON statuses (authority, number);

-- The holds and revocations in force. A revocation outranks any hold or release.
CREATE VIEW blocked AS
SELECT certificate, authority, serial, state, reason, time FROM statuses own
WHERE state <> 'active'
  AND NOT EXISTS (SELECT FROM statuses later WHERE later.certificate = own.certificate
                    AND (later.state = 'revoked', later.sequence) > (own.state = 'revoked', own.sequence));

-- A row of its own, so that building a CRL locks nothing that a revocation needs.
CREATE TABLE crls (
    authority    text COLLATE "C" PRIMARY KEY,
    number       bigint NOT NULL DEFAULT 0,
    status_count bigint NOT NULL DEFAULT 0,
    made_at      timestamptz NOT NULL DEFAULT 'epoch',
    der          bytea STORAGE EXTERNAL
);

-- Profile messages. One with a built-in profile's name replaces it.
CREATE TABLE profiles (
    name    text PRIMARY KEY,
    profile bytea NOT NULL
);

CREATE TABLE kem_challenges (
    id          text PRIMARY KEY,
    request     bytea STORAGE EXTERNAL NOT NULL,
    answer_hash bytea NOT NULL,
    -- The serial that a delegated identity must use.
    serial      text,
    expires_at  timestamptz NOT NULL
);

CREATE TABLE codes (
    id         text PRIMARY KEY,
    number     bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    hash       bytea NOT NULL UNIQUE,
    -- Sealed, so that a bulk run that is repeated can hand out the same code. Erased when it is spent or cancelled.
    sealed     bytea,
    -- An EnrollmentCode message with only the names, the profile and the issuer, and its hash.
    terms      bytea NOT NULL,
    terms_hash bytea NOT NULL,
    created_by text NOT NULL,
    expires_at timestamptz NOT NULL,
    cancelled  boolean NOT NULL DEFAULT false,
    serial     text COLLATE "C" REFERENCES certificates
);
CREATE INDEX ON codes (terms_hash);

-- Keys under a user's password and the master key, by the first certificate for the signing key.
CREATE TABLE custody (
    serial text COLLATE "C" PRIMARY KEY REFERENCES certificates,
    sealed bytea STORAGE EXTERNAL NOT NULL
);

-- One row: the place in the audit log that was last signed for the ledger.
CREATE TABLE audit_head (
    only_row  boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    sequence  bigint NOT NULL,
    hash      bytea NOT NULL,
    signed_at timestamptz NOT NULL
);
INSERT INTO audit_head (sequence, hash, signed_at) VALUES (0, decode(repeat('00', 32), 'hex'), 'epoch');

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

-- The newest heartbeat and audit head that each channel holds of each key, to give their receipts.
CREATE TABLE newest_records (
    kind      text NOT NULL CHECK (kind IN ('heartbeat', 'audit head')),
    signer    text COLLATE "C" NOT NULL,
    channel   text NOT NULL,
    signed_at timestamptz NOT NULL,
    record    bytea STORAGE EXTERNAL NOT NULL,
    PRIMARY KEY (kind, signer, channel)
);

-- One row: where this database was when it last compared itself with the ledger, and the comparison under way.
CREATE TABLE standing (
    only_row      boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    place         text NOT NULL,
    server_start  timestamptz NOT NULL,
    -- The values of PQTRUST_CA_RESTORE_ID that have been acted on.
    restore_ids   text[] NOT NULL DEFAULT '{}',
    -- New with each comparison.
    inquiry       uuid NOT NULL DEFAULT gen_random_uuid(),
    -- Null unless one is under way.
    opened_at     timestamptz,
    -- Until when it holds the CA back. Infinity means until the ledger has answered.
    held_until    timestamptz,
    last_known_at timestamptz
);

-- Restoring a dump changes the database or the table's file, and recovering from an archive starts a timeline.
-- A promoted server's checkpoint names that timeline only later.
CREATE FUNCTION place() RETURNS text LANGUAGE sql AS $$
    SELECT concat_ws('/', (pg_control_system()).system_identifier,
                     greatest((pg_control_checkpoint()).timeline_id, (pg_control_recovery()).min_recovery_end_timeline),
                     (SELECT oid FROM pg_database WHERE datname = current_database()), pg_relation_filenode('standing'))
$$;
INSERT INTO standing (place, server_start) VALUES (place(), pg_postmaster_start_time());

-- What the comparison under way has found on the ledger, and not in this database.
CREATE TABLE findings (
    kind    text NOT NULL,
    subject text NOT NULL,
    amount  bigint NOT NULL,
    PRIMARY KEY (kind, subject)
);

-- Recovery messages.
CREATE TABLE recoveries (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    report bytea NOT NULL
);

-- What a replica may remember between requests. See kit.revisions.
INSERT INTO kit.revisions (subject) VALUES ('statuses');

CREATE CONSTRAINT TRIGGER revise AFTER INSERT OR UPDATE OR DELETE ON statuses
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION kit.revise('statuses');
CREATE CONSTRAINT TRIGGER revise AFTER INSERT OR UPDATE OR DELETE ON profiles
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION kit.revise('rules');
CREATE CONSTRAINT TRIGGER revise AFTER INSERT OR UPDATE OR DELETE ON issuers
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION kit.revise('rules');
CREATE CONSTRAINT TRIGGER revise AFTER INSERT OR UPDATE OF serial, issuer, generation OR DELETE ON issuer_keys
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION kit.revise('rules');
-- The service does neither of these, but whoever repairs a database might.
CREATE CONSTRAINT TRIGGER revise AFTER UPDATE OF serial, ref, issuer_ref, identity_ref, der OR DELETE ON certificates
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION kit.revise('rules');
CREATE CONSTRAINT TRIGGER revise AFTER UPDATE ON standing
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION kit.revise('rules');
