-- What each fixer came back with, stored as it finishes, so that a round that starts over does not pay for it again.
CREATE TABLE fixer_result (
    loop_id bigint NOT NULL REFERENCES loop,
    task    uuid   NOT NULL,
    patch   bytea  NOT NULL,
    result  jsonb  NOT NULL,
    PRIMARY KEY (loop_id, task)
);

-- Set when some of the round's fixes did not fit within the limits of one commit, and are left for the next.
ALTER TABLE change ADD COLUMN is_full boolean NOT NULL DEFAULT false;
