-- What the external worker asks of outside agents. Nobody may be there for hours, so a task outlives any pass and any node.
CREATE TABLE agent_task (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    loop_id        bigint      NOT NULL REFERENCES loop,
    kind           text        NOT NULL,
    -- A digest of what is asked, by which the answer is found again.
    question       text        NOT NULL,
    -- A digest of the step that waits for the answer.
    step           text        NOT NULL,
    head_oid       text        NOT NULL,
    -- The task as the agent gets it, in JSON.
    input          text        NOT NULL,
    state          text        NOT NULL,
    created_at     timestamptz NOT NULL,
    claim          text,
    claimed_until  timestamptz,
    answer         text,
    patch          bytea
);
CREATE UNIQUE INDEX agent_task_open ON agent_task (loop_id) WHERE state = 'OPEN';
CREATE INDEX agent_task_answered ON agent_task (question) WHERE state = 'ANSWERED';
