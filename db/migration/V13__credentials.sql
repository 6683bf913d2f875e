-- What all nodes share about each GitHub credential. No token is stored.
CREATE TABLE credential (
    name        text PRIMARY KEY,
    -- No call goes out before this, after a rate limit.
    held_until  timestamptz NOT NULL DEFAULT 'epoch',
    -- The last reading of the hourly budget, in JSON.
    budget      text,
    budget_at   timestamptz NOT NULL DEFAULT 'epoch',
    -- The write that is under way. Its lease runs out at free_at; with no write, the gap does.
    lease       uuid,
    free_at     timestamptz NOT NULL DEFAULT 'epoch'
);

-- The last hour's writes, which the caps count.
CREATE TABLE credential_write (
    credential  text        NOT NULL REFERENCES credential,
    repository  text        NOT NULL,
    begun_at    timestamptz NOT NULL
);
CREATE INDEX credential_write_time ON credential_write (credential, begun_at);

-- The pull requests that wait for a turn to write.
CREATE TABLE credential_waiter (
    credential   text        NOT NULL REFERENCES credential,
    repository   text        NOT NULL,
    number       integer     NOT NULL,
    since        timestamptz NOT NULL,
    -- Whether a thread is waiting, rather than a timer.
    present      boolean     NOT NULL,
    kept_until   timestamptz NOT NULL,
    PRIMARY KEY (credential, repository, number)
);

-- Every account that we have written as, so that our comments stay ours when a credential changes.
CREATE TABLE own_account (
    login  text PRIMARY KEY
);
