-- The first eight bytes of each fingerprint of the key. Null for what 0.1.0 stored, until the service has read it.
ALTER TABLE certificates ADD fingerprints bigint[];
CREATE INDEX ON certificates (number) WHERE fingerprints IS NULL;

-- Keys that were revoked as compromised, and where each is refused. Rows are never removed.
CREATE TABLE barred_keys (
    fingerprint text COLLATE "C" NOT NULL,
    -- The certificate that was revoked.
    serial      text COLLATE "C" NOT NULL,
    -- The scope of the caller who revoked it. Empty means any.
    issuers     text[] NOT NULL,
    names       text[] NOT NULL,
    profiles    text[] NOT NULL,
    -- A DER name, if the key is refused to that holder alone.
    holder      bytea,
    -- Whether the key's other certificates have been dealt with.
    settled     boolean NOT NULL
);
CREATE INDEX ON barred_keys (fingerprint);
CREATE INDEX ON barred_keys (serial);
CREATE INDEX ON barred_keys (serial) WHERE NOT settled;
-- RFC 5280's keyCompromise and cACompromise.
CREATE INDEX ON statuses (serial) WHERE reason IN (1, 2);

INSERT INTO kit.revisions (subject) VALUES ('bars');
CREATE CONSTRAINT TRIGGER revise AFTER INSERT OR DELETE ON barred_keys
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION kit.revise('bars');

-- Guards the transaction that stores certificates. It fails, to be tried again, if a key has gained a bar since it was
-- checked, or is gaining one. Otherwise whoever bars the key waits for this transaction, and finds its certificate.
CREATE FUNCTION require_bars_unchanged(checked text[], bars integer[]) RETURNS void LANGUAGE plpgsql
    SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
BEGIN
    -- Two statements, so that the bars are read after the locks have been taken.
    PERFORM FROM unnest(checked) key WHERE NOT pg_try_advisory_xact_lock_shared(hashtextextended('key ' || key, 0));
    IF NOT FOUND THEN
        PERFORM FROM unnest(checked, bars) seen (key, count)
        WHERE count <> (SELECT count(*) FROM barred_keys WHERE fingerprint = key);
    END IF;
    IF FOUND THEN
        RAISE 'the key is being revoked as compromised' USING ERRCODE = 'serialization_failure';
    END IF;
END $$;

-- Finds a person's open codes, and tells those from before a revocation. Null in those that 0.1.0 made.
ALTER TABLE codes ADD subject_hash bytea, ADD created_at timestamptz;
CREATE INDEX ON codes (subject_hash) WHERE serial IS NULL AND NOT cancelled;
