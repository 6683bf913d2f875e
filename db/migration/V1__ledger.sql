CREATE TABLE loop (
    id                bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- GitHub's id survives a rename, so it is what makes a pull request have one loop.
    node_id           text        NOT NULL UNIQUE,
    owner             text        NOT NULL,
    name              text        NOT NULL,
    number            integer     NOT NULL,
    url               text        NOT NULL,
    title             text        NOT NULL,
    author            text        NOT NULL,
    mode              text        NOT NULL,
    single_iteration  boolean     NOT NULL,
    effort            text,
    state             text        NOT NULL,
    phase             text        NOT NULL,
    reason            text        NOT NULL,
    round             integer     NOT NULL DEFAULT 0,
    needs_you         integer     NOT NULL DEFAULT 0,
    proof             jsonb,
    proposal_id       text,
    -- Whether a person has taken the hand-off out of "needs you". Any news brings it back.
    dismissed         boolean     NOT NULL DEFAULT false,
    run               integer     NOT NULL DEFAULT 1,
    version           bigint      NOT NULL DEFAULT 0,
    failures          integer     NOT NULL DEFAULT 0,
    unfinished_passes integer     NOT NULL DEFAULT 0,
    obstacle          text,
    passing_head      text,
    status_comment_id text,
    -- When the next pass is due, whatever the probe sees.
    due_at            timestamptz,
    -- After a failure no pass starts before this, whatever wakes the loop.
    not_before        timestamptz,
    -- What the probe last saw, and when the last pass began.
    pulse             text,
    passed_at         timestamptz,
    created_at        timestamptz NOT NULL,
    updated_at        timestamptz NOT NULL
);
CREATE INDEX loop_due ON loop (due_at) WHERE state IN ('ACTIVE', 'BLOCKED', 'AWAITING_APPROVAL');
CREATE INDEX loop_recent ON loop (updated_at DESC, id DESC);

CREATE TABLE review (
    seq                  bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    loop_id              bigint      NOT NULL REFERENCES loop,
    node_id              text        NOT NULL,
    run                  integer     NOT NULL,
    round                integer,
    url                  text        NOT NULL,
    commit_oid           text,
    requested_head       text,
    earlier_open_threads integer     NOT NULL,
    effort               text,
    submitted_at         timestamptz NOT NULL,
    seen_at              timestamptz NOT NULL,
    UNIQUE (loop_id, node_id)
);

CREATE TABLE review_request (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    loop_id       bigint      NOT NULL REFERENCES loop,
    run           integer     NOT NULL,
    head_oid      text        NOT NULL,
    known_reviews integer     NOT NULL,
    outcome       text        NOT NULL,
    refusal       text,
    requested_at  timestamptz NOT NULL
);
CREATE INDEX review_request_loop ON review_request (loop_id);

CREATE TABLE change (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    loop_id       bigint  NOT NULL REFERENCES loop,
    key           uuid    NOT NULL,
    run           integer NOT NULL,
    round         integer NOT NULL,
    state         text    NOT NULL,
    base_oid      text    NOT NULL,
    patch         bytea   NOT NULL,
    message       text    NOT NULL,
    files         jsonb   NOT NULL,
    verified_with jsonb   NOT NULL,
    verify_log    text    NOT NULL,
    commit_oid    text,
    pushed_at     timestamptz
);
CREATE INDEX change_loop ON change (loop_id);
CREATE UNIQUE INDEX change_one_prepared ON change (loop_id) WHERE state = 'PREPARED';

CREATE TABLE finding (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    loop_id      bigint  NOT NULL REFERENCES loop,
    source       text    NOT NULL,
    key          text    NOT NULL,
    review_id    text,
    round        integer NOT NULL,
    path         text    NOT NULL,
    line         integer,
    body         text    NOT NULL,
    url          text    NOT NULL,
    author       text    NOT NULL,
    code         text    NOT NULL,
    standing     jsonb   NOT NULL,
    revision     integer NOT NULL DEFAULT 0,
    action       text,
    rule         text,
    rationale    text,
    log          text,
    change_id    bigint REFERENCES change,
    fix_complete boolean,
    fix_summary  text,
    commit_oid   text,
    answered_at  timestamptz,
    answer_url   text,
    resolved_at  timestamptz,
    adopted      boolean NOT NULL DEFAULT false,
    -- Whether a findings.escalated notification has covered it.
    announced    boolean NOT NULL DEFAULT false,
    UNIQUE (loop_id, key)
);

CREATE TABLE proposal (
    id        text PRIMARY KEY,
    loop_id   bigint  NOT NULL REFERENCES loop,
    head_oid  text    NOT NULL,
    change_id bigint REFERENCES change,
    items     jsonb   NOT NULL,
    replies   jsonb   NOT NULL,
    approved  boolean NOT NULL DEFAULT false
);
CREATE INDEX proposal_loop ON proposal (loop_id);

CREATE TABLE recap (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    loop_id       bigint      NOT NULL REFERENCES loop,
    round         integer     NOT NULL,
    verdict       text        NOT NULL,
    rationale     text        NOT NULL,
    revert_rounds jsonb       NOT NULL,
    signals       jsonb       NOT NULL,
    -- A person's, which stands over the judge's.
    ruling        text,
    created_at    timestamptz NOT NULL,
    UNIQUE (loop_id, round)
);

CREATE TABLE intent (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    loop_id     bigint      NOT NULL REFERENCES loop,
    kind        text        NOT NULL,
    subject     text        NOT NULL,
    recorded_at timestamptz NOT NULL,
    settled     boolean     NOT NULL DEFAULT false
);
CREATE INDEX intent_loop ON intent (loop_id, id);
