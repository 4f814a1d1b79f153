-- A code that a device made, to invite another. It ends with the next status of the inviter's certificate, so it keeps
-- that certificate's ref and the sequence of the status that was in force. The attachment is encrypted for the bearer.
ALTER TABLE codes ADD inviter text COLLATE "C", ADD inviter_sequence bigint, ADD attachment bytea STORAGE EXTERNAL;
CREATE INDEX ON codes (serial) WHERE attachment IS NOT NULL;
