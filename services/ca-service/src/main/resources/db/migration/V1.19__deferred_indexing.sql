-- A new certificate enters the GIN indexes later, in a batch, so that its caller does not wait for them.
ALTER TABLE certificates ADD indexed boolean NOT NULL DEFAULT true;
ALTER TABLE certificates ALTER indexed SET DEFAULT false;

DROP INDEX certificates_names_idx, certificates_terms_idx;
-- A short pending list keeps a search quick.
CREATE INDEX ON certificates USING gin (names gin_trgm_ops) WITH (gin_pending_list_limit = 256) WHERE indexed;
CREATE INDEX ON certificates USING gin (terms) WITH (gin_pending_list_limit = 64) WHERE indexed;
CREATE INDEX ON certificates USING gin (fingerprints) WITH (gin_pending_list_limit = 64) WHERE indexed;
-- All its entries have one key, so they are deduplicated, and those that await a vacuum take few pages.
CREATE INDEX certificates_unindexed ON certificates (indexed) WHERE NOT indexed;

-- Every certificate. A query on names, terms or fingerprints uses their index, and reads the few that it lacks.
CREATE VIEW searchable_certificates AS
    SELECT * FROM certificates WHERE indexed UNION ALL SELECT * FROM certificates WHERE NOT indexed;

-- Without this, the planner takes half of an upgraded table for unindexed.
ANALYZE certificates (indexed);
