-- Replicas answer from memory, for as long as these revisions stay the same.
INSERT INTO kit.revisions (subject) VALUES ('certificates'), ('statuses'), ('heartbeats'), ('user_tokens');

CREATE CONSTRAINT TRIGGER revise AFTER INSERT OR UPDATE OR DELETE ON certificates
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION kit.revise('certificates');
CREATE CONSTRAINT TRIGGER revise AFTER INSERT OR UPDATE OR DELETE ON statuses
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION kit.revise('statuses');
CREATE CONSTRAINT TRIGGER revise AFTER INSERT OR UPDATE OR DELETE ON heartbeats
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION kit.revise('heartbeats');
CREATE CONSTRAINT TRIGGER revise AFTER INSERT OR UPDATE OR DELETE ON authorities
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION kit.revise('heartbeats');
CREATE CONSTRAINT TRIGGER revise_heartbeats AFTER UPDATE OF rewound ON kit.cursors
    INITIALLY DEFERRED FOR EACH ROW WHEN (old.rewound <> new.rewound) EXECUTE FUNCTION kit.revise('heartbeats');
-- Only tokens that exist are remembered, so a new one changes nothing.
CREATE CONSTRAINT TRIGGER revise AFTER UPDATE OR DELETE ON user_tokens
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION kit.revise('user_tokens');

-- The nonce of the challenge that gave the token, so that none gives two. Challenges themselves are not stored:
-- login_challenges is for replicas of release 0.1.0 alone, during a rolling upgrade.
ALTER TABLE user_tokens ADD challenge bytea UNIQUE;
DELETE FROM login_challenges;

-- The Idempotency-Key that it was sent with, if it was sent here.
ALTER TABLE envelopes ADD idempotency_key text;

-- Makes a call whose envelope lost a race for its id run again.
CREATE FUNCTION envelope_id_taken() RETURNS bytea LANGUAGE plpgsql AS $$
BEGIN
    RAISE 'the envelope''s id has been taken' USING ERRCODE = 'serialization_failure';
END $$;

-- The projection writes both ends of each of these together, and checking one locks the other end's row.
ALTER TABLE inboxes DROP CONSTRAINT inboxes_envelope_fkey;
ALTER TABLE identities DROP CONSTRAINT identities_ref_fkey;
ALTER TABLE prekeys DROP CONSTRAINT prekeys_batch_fkey;
DROP INDEX inboxes_position_idx;

-- While a few busy users have most of these rows, the planner would read the whole table for each of them.
ALTER TABLE prekeys ALTER holder SET (n_distinct = -1);
ALTER TABLE fallback_uses ALTER prekey SET (n_distinct = -1);

-- Each row is updated soon after it is inserted. With room on its page, that touches no index.
ALTER TABLE envelopes SET (fillfactor = 80);
ALTER TABLE inboxes SET (fillfactor = 70);

-- A stock gets a new revision with each batch, whichever release applies it. Replicas cache its prekeys until then, and
-- take away those whose ids the senders' rows list, end to end.
ALTER TABLE prekey_stocks ADD revision uuid NOT NULL DEFAULT gen_random_uuid();
ALTER TABLE prekey_spending ADD ids bytea STORAGE EXTERNAL NOT NULL DEFAULT '';

CREATE FUNCTION revise_stock() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    new.revision = gen_random_uuid();
    RETURN new;
END $$;

CREATE TRIGGER revise BEFORE UPDATE ON prekey_stocks FOR EACH ROW EXECUTE FUNCTION revise_stock();
