-- What a person with write access decided about a finding, for the judge of later pull requests.
CREATE TABLE precedent (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    finding_id bigint      NOT NULL REFERENCES finding,
    kind       text        NOT NULL,
    person     text        NOT NULL,
    reason     text        NOT NULL,
    created_at timestamptz NOT NULL,
    -- The row stays, without its person and reason, so that the same decision is not recorded again.
    deleted    boolean     NOT NULL DEFAULT false,
    UNIQUE (finding_id, kind)
);
