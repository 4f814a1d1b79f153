-- A ref is a serial, a slash, and the hash of the issuer's key: a certificate's name across the consortium.
CREATE TABLE certificates (
    serial       text COLLATE "C" PRIMARY KEY,
    number       bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    ref          text NOT NULL,
    issuer_ref   text NOT NULL,
    identity_ref text,
    der          bytea STORAGE EXTERNAL NOT NULL,
    issuer       text NOT NULL,
    profile      text NOT NULL,
    record_id    bytea NOT NULL,
    -- Copied from the certificate, to search by.
    subject      text NOT NULL,
    algorithm    text NOT NULL,
    user_id      uuid,
    not_after    timestamptz NOT NULL
);

CREATE TABLE issuers (
    name            text PRIMARY KEY,
    serial          text COLLATE "C" NOT NULL REFERENCES certificates,
    sealed_key      bytea NOT NULL,
    -- An IssuerPolicy message.
    policy          bytea NOT NULL DEFAULT '',
    status_count    bigint NOT NULL DEFAULT 0,
    heartbeat_at    timestamptz NOT NULL DEFAULT '-infinity',
    heartbeat_count bigint NOT NULL DEFAULT 0
);

CREATE TABLE statuses (
    certificate text COLLATE "C" NOT NULL,
    sequence    bigint NOT NULL,
    issuer      text NOT NULL REFERENCES issuers,
    number      bigint NOT NULL,
    state       text NOT NULL CHECK (state IN ('active', 'held', 'revoked')),
    payload     bytea NOT NULL,
    signature   bytea STORAGE EXTERNAL NOT NULL,
    record_id   bytea NOT NULL,
    PRIMARY KEY (certificate, sequence),
    UNIQUE (issuer, number)
);

CREATE TABLE kem_challenges (
    id          text PRIMARY KEY,
    request     bytea STORAGE EXTERNAL NOT NULL,
    answer_hash bytea NOT NULL,
    expires_at  timestamptz NOT NULL
);
