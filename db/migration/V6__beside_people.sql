ALTER TABLE loop
    ADD follow             boolean NOT NULL DEFAULT false,
    ADD allow_confidential boolean NOT NULL DEFAULT false,
    -- What a loop that is not running still looks out for.
    ADD watch              text    NOT NULL DEFAULT 'NONE',
    ADD sighting           jsonb,
    -- The last head at which our fixes were known to be in place.
    ADD inspected_head     text,
    ADD run_started_at     timestamptz;
UPDATE loop SET run_started_at = now(),
                inspected_head = (SELECT commit_oid FROM change
                                  WHERE loop_id = loop.id AND change.state = 'PUSHED' ORDER BY id DESC LIMIT 1);
ALTER TABLE loop ALTER run_started_at SET DEFAULT now(), ALTER run_started_at SET NOT NULL;

DROP INDEX loop_due;
CREATE INDEX loop_due ON loop (due_at) WHERE due_at IS NOT NULL;

ALTER TABLE finding
    ADD ruled         boolean NOT NULL DEFAULT false,
    ADD reopened      boolean NOT NULL DEFAULT false,
    ADD note          text    NOT NULL DEFAULT '',
    ADD undone_change bigint REFERENCES change,
    ADD to_reopen     boolean NOT NULL DEFAULT false,
    ADD offer         jsonb,
    ADD rewording     jsonb;
-- Until now, only a person's decision made a new revision.
UPDATE finding SET ruled = true WHERE revision > 0;

ALTER TABLE change
    ADD reverts  jsonb NOT NULL DEFAULT '[]',
    ADD fate     text  NOT NULL DEFAULT 'STANDING',
    ADD reach    jsonb,
    ADD baseline jsonb,
    -- Whether a hand-off has named its checks, so that resuming means going on without them.
    ADD checks_reported boolean NOT NULL DEFAULT false;

-- Only the last write of a loop used to count as open.
UPDATE intent SET settled = true WHERE id NOT IN (SELECT max(id) FROM intent GROUP BY loop_id);

ALTER TABLE review ADD settled_threads integer NOT NULL DEFAULT 0;

ALTER TABLE recap ADD shipped boolean NOT NULL DEFAULT false;

CREATE TABLE command (
    loop_id      bigint  NOT NULL REFERENCES loop,
    comment_id   text    NOT NULL,
    author       text    NOT NULL,
    refusal      text,
    acknowledged boolean NOT NULL,
    PRIMARY KEY (loop_id, comment_id)
);

CREATE TABLE spend (
    loop_id      bigint           NOT NULL REFERENCES loop,
    -- How many of Copilot's reviews came before this one.
    review_index integer          NOT NULL,
    run          integer          NOT NULL,
    dollars      double precision NOT NULL,
    -- Set aside for a request, until its review shows the effort that was used.
    reserved     boolean          NOT NULL,
    spent_at     timestamptz      NOT NULL,
    PRIMARY KEY (loop_id, review_index)
);
CREATE INDEX spend_time ON spend (spent_at);
