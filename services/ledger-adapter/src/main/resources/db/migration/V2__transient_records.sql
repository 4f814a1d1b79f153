-- Release 0.1.0 cannot read the certificates and envelopes in newer Fabric blocks, and would pass over them for good.
-- Without these tables, a replica of it that is still running stops reading.
ALTER TABLE checkpoints RENAME TO reader_checkpoints;
ALTER TABLE replays RENAME TO replay_checkpoints;
