-- One row: the place in the audit log that was last signed for the ledger.
CREATE TABLE audit_head (
    only_row  boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    sequence  bigint NOT NULL,
    hash      bytea NOT NULL,
    signed_at timestamptz NOT NULL
);
INSERT INTO audit_head (sequence, hash, signed_at) VALUES (0, decode(repeat('00', 32), 'hex'), 'epoch');
