-- An urgent record is sent at once, and any other when its channel's window has room.
ALTER TABLE kit.outbox ADD COLUMN urgent boolean NOT NULL DEFAULT false;

-- A record's first byte is its protobuf tag, which is 0x1a for a status.
UPDATE kit.outbox SET urgent = true WHERE series IS NOT NULL OR substring(record FOR 1) = '\x1a';

DROP INDEX kit.outbox_send_at_id_idx;
CREATE INDEX outbox_unsent ON kit.outbox (channel, urgent, id) WHERE sends = 0;
CREATE INDEX outbox_sent ON kit.outbox (channel, urgent, id) WHERE sends > 0;

-- The newest row of each priority that a channel has answered. A row up to it that still waits has been overtaken.
CREATE TABLE kit.outbox_answered (
    channel text NOT NULL,
    urgent  boolean NOT NULL,
    id      bigint NOT NULL,
    PRIMARY KEY (channel, urgent)
);

-- A record that fits a page stays in its row, which saves writing and deleting it in chunks with an index entry for each.
ALTER TABLE kit.outbox SET (toast_tuple_target = 8160);
