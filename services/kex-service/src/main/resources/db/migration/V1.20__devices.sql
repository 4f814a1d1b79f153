-- An inbox belongs to a device. For an invited device, the recipient is its user, a slash and this id. The owner of a
-- fallback prekey is named in the same way. A user's first device has no id, so earlier rows are its own.
ALTER TABLE inboxes ADD device uuid;

-- The start of the id of the entry's prekey, if it has one, and whether the device has since said that it lost that.
ALTER TABLE inboxes ADD prekey bytea;
ALTER TABLE inboxes ADD prekey_lost boolean NOT NULL DEFAULT false;
