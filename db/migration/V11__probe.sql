-- When the probe last looked at a loop's pull request. Apart from the loop's row, which passes lock.
CREATE TABLE probe (
    loop_id   bigint      PRIMARY KEY REFERENCES loop ON DELETE CASCADE,
    probed_at timestamptz NOT NULL
);

ALTER TABLE loop
    -- What its last snapshot cost.
    ADD look_points integer NOT NULL DEFAULT 1,
    -- When it would like another, for what the probe cannot see. Unlike due_at, this gives way to the budget.
    ADD look_at     timestamptz,
    -- Of its failures in a row, those that do not pass by themselves.
    ADD faults      integer NOT NULL DEFAULT 0;
