-- Finds identity certificates by user and by name. A term is the hash of one attribute of the subject.
CREATE TABLE identities (
    ref      text COLLATE "C" PRIMARY KEY REFERENCES certificates,
    user_id  uuid NOT NULL,
    position bigint NOT NULL,
    terms    text[] NOT NULL
);
CREATE INDEX ON identities (user_id);
CREATE INDEX ON identities USING gin (terms);
