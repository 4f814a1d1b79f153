-- The keys by which the directory is searched: the folded common name, and a hash of the subject's organisation. Both
-- are null in a row that release 0.1.0 wrote, until the service has read its certificate again.
ALTER TABLE identities ADD search_name bytea, ADD search_organisation bytea;
CREATE INDEX ON identities (search_name, user_id) WHERE search_name IS NOT NULL;
CREATE INDEX ON identities (search_organisation, search_name, user_id) WHERE search_name IS NOT NULL;
CREATE INDEX identities_unindexed ON identities (position) WHERE search_name IS NULL;

-- Each user's anchored envelopes. A trigger fills it, whichever release delivers them during a rolling upgrade.
CREATE TABLE sent_envelopes (
    sender   text COLLATE "C" NOT NULL,
    position bigint NOT NULL,
    envelope text COLLATE "C" NOT NULL,
    PRIMARY KEY (sender, position, envelope)
);

CREATE FUNCTION list_as_sent() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO sent_envelopes
    SELECT (SELECT sender FROM envelopes WHERE id = envelope), position, envelope FROM delivered
    ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;

CREATE TRIGGER list_as_sent AFTER INSERT ON inboxes REFERENCING NEW TABLE AS delivered
    FOR EACH STATEMENT EXECUTE FUNCTION list_as_sent();

INSERT INTO sent_envelopes SELECT DISTINCT sender, position, envelope FROM inboxes JOIN envelopes ON id = envelope;
