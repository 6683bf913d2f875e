-- The calls that the guard refused. Those that it let pass are only in the record.
CREATE TABLE refusal (
    id          text        PRIMARY KEY,
    loop_id     bigint      REFERENCES loop ON DELETE CASCADE,
    worker      text        NOT NULL,
    repository  text,
    workspace   text        NOT NULL,
    tool        text        NOT NULL,
    arguments   text        NOT NULL,
    rule        text        NOT NULL,
    reason      text        NOT NULL,
    -- A digest of who made which call where, which is all that an exception covers.
    fingerprint text        NOT NULL,
    state       text        NOT NULL,
    -- Whether it counts towards a quarantine.
    counts      boolean     NOT NULL,
    refused_at  timestamptz NOT NULL,
    expires_at  timestamptz
);

-- A call that is tried again is still one question.
CREATE UNIQUE INDEX refusal_held ON refusal (fingerprint) WHERE state = 'HELD';
CREATE INDEX refusal_granted ON refusal (fingerprint) WHERE state = 'GRANTED';
CREATE INDEX refusal_counting ON refusal (refused_at) WHERE counts;

CREATE TABLE quarantine (
    kind   text        NOT NULL,
    name   text        NOT NULL,
    reason text        NOT NULL,
    since  timestamptz NOT NULL,
    PRIMARY KEY (kind, name)
);
