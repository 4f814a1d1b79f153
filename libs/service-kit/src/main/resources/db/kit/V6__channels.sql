-- A record waits once for each channel.
ALTER TABLE kit.outbox
    ADD channel text NOT NULL DEFAULT 'pqtrust',
    DROP CONSTRAINT outbox_record_id_key,
    ADD UNIQUE (record_id, channel);
ALTER TABLE kit.outbox ALTER channel DROP DEFAULT;
CREATE INDEX ON kit.outbox (send_at, id);

-- Whether the transaction is one of the local ledger, which a move to Fabric replaces.
ALTER TABLE kit.anchors ADD local boolean NOT NULL DEFAULT false;

-- How far each channel has been followed, in positions.
CREATE TABLE kit.cursors (
    channel text PRIMARY KEY,
    local   boolean NOT NULL DEFAULT true,
    applied bigint NOT NULL DEFAULT 0,
    -- The highest that was announced. Beyond applied, something is missing.
    seen    bigint NOT NULL DEFAULT 0,
    -- Those applied from the local ledger before a move to Fabric, where positions start again.
    carried bigint NOT NULL DEFAULT 0
);
