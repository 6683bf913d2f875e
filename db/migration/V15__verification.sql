-- What each change's build established, in place of the list of commands alone.
ALTER TABLE change ADD COLUMN verification jsonb;
UPDATE change SET verification = jsonb_build_object(
    'result', CASE WHEN jsonb_array_length(verified_with) > 0 THEN 'VERIFIED'
                   WHEN baseline ->> 'verifies' = 'true' THEN 'INCOMPLETE'
                   -- Release 0.1.0 decided at the push whether the checks judge, so this one may have been meant for them.
                   WHEN state = 'PREPARED' THEN 'INCOMPLETE'
                   ELSE 'NO_COMMANDS' END,
    'passed', verified_with,
    'gaps', CASE WHEN jsonb_array_length(verified_with) = 0 AND (baseline ->> 'verifies' = 'true' OR state = 'PREPARED')
                 THEN '[{"cause": "NOT_BUILT", "details": []}]'::jsonb
                 ELSE '[]'::jsonb END,
    'logs', '[]'::jsonb);
ALTER TABLE change ALTER COLUMN verification SET NOT NULL, DROP COLUMN verified_with;

-- The head is now built whenever a fix fails, so no earlier result is kept for it.
ALTER TABLE loop DROP COLUMN passing_head, ADD COLUMN obstacle_log text;

-- Every build that a loop ran, with its whole log.
CREATE TABLE build_log (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    loop_id        bigint      NOT NULL REFERENCES loop,
    round          integer     NOT NULL,
    subject        text        NOT NULL,
    commit_oid     text        NOT NULL,
    failed_command text,
    log            text        NOT NULL,
    finished_at    timestamptz NOT NULL
);
CREATE INDEX build_log_loop ON build_log (loop_id, id);
