-- A new certificate enters the GIN indexes later, in a batch, so that its caller does not wait for them.
ALTER TABLE certificates ADD indexed boolean NOT NULL DEFAULT true;
ALTER TABLE certificates ALTER indexed SET DEFAULT false;

DROP INDEX certificates_names_idx, certificates_terms_idx;
-- Names share their trigrams, so a long pending list halves their cost, though every search reads it. Hashes share nothing.
CREATE INDEX ON certificates USING gin (names gin_trgm_ops) WITH (gin_pending_list_limit = 2048) WHERE indexed;
CREATE INDEX ON certificates USING gin (terms) WITH (fastupdate = off) WHERE indexed;
CREATE INDEX ON certificates USING gin (fingerprints) WITH (fastupdate = off) WHERE indexed;
-- All its entries have one key, so they are deduplicated, and those that await a vacuum take few pages.
CREATE INDEX certificates_unindexed ON certificates (indexed) WHERE NOT indexed;

-- Every certificate. A query on names, terms or fingerprints uses their index, and reads the few that it lacks.
CREATE VIEW searchable_certificates AS
    SELECT * FROM certificates WHERE indexed UNION ALL SELECT * FROM certificates WHERE NOT indexed;

-- Without this, the planner takes half of an upgraded table for unindexed.
ANALYZE certificates (indexed);

-- The same in PL/pgSQL, which plans it once for a connection, and not for each batch from the ledger.
CREATE OR REPLACE FUNCTION place() RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    RETURN concat_ws('/', (pg_control_system()).system_identifier,
                     greatest((pg_control_checkpoint()).timeline_id, (pg_control_recovery()).min_recovery_end_timeline),
                     (SELECT oid FROM pg_database WHERE datname = current_database()), pg_relation_filenode('standing'));
END $$;
