-- A value that fits a page stays in its row, which saves writing it in chunks with an index entry for each.
ALTER TABLE pending SET (toast_tuple_target = 8160);
ALTER TABLE local_blocks SET (toast_tuple_target = 8160);
ALTER TABLE local_state SET (toast_tuple_target = 8160);
