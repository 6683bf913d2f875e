-- What was given to Copilot's coding agent. A task is paid for and cannot be stopped, so it must outlive any pass.
CREATE TABLE errand (
    -- The scratch branch.
    branch       text PRIMARY KEY,
    loop_id      bigint      NOT NULL REFERENCES loop,
    -- A digest of what was asked for.
    work         text        NOT NULL,
    start_oid    text        NOT NULL,
    -- The pull request's own branch, which is never taken for the agent's.
    head_branch  text        NOT NULL,
    planned_at   timestamptz NOT NULL,
    -- Set before the request is sent. From then on the task may exist.
    asked_at     timestamptz,
    task_id      text,
    -- The outcome: a patch with the agent's report, or a failure.
    patch        bytea,
    report       text,
    failure      text,
    -- The loop's run that used the outcome. A later run asks anew.
    used_in_run  integer,
    -- Its branches are gone, and no more will come.
    closed       boolean     NOT NULL DEFAULT false
);
CREATE INDEX errand_work ON errand (loop_id, work);
CREATE INDEX errand_open ON errand (planned_at) WHERE NOT closed;
