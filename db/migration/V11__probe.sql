-- When the probe last looked at a loop's pull request. Apart from the loop's row, which passes lock.
CREATE TABLE probe (
    loop_id   bigint      PRIMARY KEY REFERENCES loop ON DELETE CASCADE,
    probed_at timestamptz NOT NULL
);
