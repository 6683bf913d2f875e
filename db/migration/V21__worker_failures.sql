-- Each run of a worker that gave no usable answer. The tries of a task are counted here, so a restart does not renew them.
CREATE TABLE worker_failure (
    id      bigint  GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    loop_id bigint  NOT NULL REFERENCES loop,
    run     integer NOT NULL,
    task    uuid    NOT NULL,
    kind    text    NOT NULL,
    -- May be posted on the pull request.
    reason  text    NOT NULL,
    -- The worker's own words, masked. Never posted.
    output  text    NOT NULL
);
CREATE INDEX worker_failure_task ON worker_failure (loop_id, run, task);

-- What goes with errand.failure: its kind, and the coding agent's own words.
ALTER TABLE errand
    ADD COLUMN failure_kind   text NOT NULL DEFAULT 'NOT_REPEATABLE',
    ADD COLUMN failure_output text NOT NULL DEFAULT '';
