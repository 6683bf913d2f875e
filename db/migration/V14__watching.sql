-- A webhook names its pull request by repository and number, or only by the commit that a check ran on.
CREATE INDEX loop_name ON loop (number, lower(owner || '/' || name));
CREATE INDEX loop_awaiting_checks ON loop ((sighting ->> 'head')) WHERE phase = 'WAITING_FOR_CHECKS';

-- A row for each repository pattern of each watch rule. A rule that changes gets new rows.
CREATE TABLE watch_rule (
    digest      text PRIMARY KEY,
    since       timestamptz NOT NULL,
    search_from timestamptz NOT NULL
);

-- Pull requests that are to be held against the rules.
CREATE TABLE watch_cue (
    node_id  text PRIMARY KEY,
    owner    text        NOT NULL,
    cued_at  timestamptz NOT NULL,
    failures integer     NOT NULL DEFAULT 0
);

-- Each opening, labelling and start command that has been dealt with, whatever came of it.
CREATE TABLE watch_occasion (
    node_id text NOT NULL,
    id      text NOT NULL,
    PRIMARY KEY (node_id, id)
);

-- The loops that a label started, and so may stop.
CREATE TABLE watch_leash (
    loop_id   bigint PRIMARY KEY REFERENCES loop ON DELETE CASCADE,
    rule      text  NOT NULL,
    labels    jsonb NOT NULL,
    -- The last pass after which the labels were looked at.
    passed_at timestamptz
);
