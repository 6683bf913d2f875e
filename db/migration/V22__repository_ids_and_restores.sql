ALTER TABLE loop
    -- GitHub's id of the repository. Null until it has been looked up, and empty while GitHub does not show the pull request.
    ADD repository_id text,
    -- A run that started before the last restore does no new work.
    ADD restored_at   timestamptz;
CREATE INDEX loop_repository ON loop (repository_id);

-- Each repository that was seen under a name which a verify profile matches. Both texts are in lower case.
CREATE TABLE profile_match (
    seq           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    pattern       text NOT NULL,
    repository_id text NOT NULL,
    name          text NOT NULL,
    UNIQUE (repository_id, pattern)
);
CREATE INDEX profile_match_pattern ON profile_match (pattern, seq);

-- The organisation that had a name, in lower case, when the first of its members was admitted.
CREATE TABLE first_organisation (
    name text   PRIMARY KEY,
    id   bigint NOT NULL
);

-- Set by a restore, because the token may have been revoked since the backup.
ALTER TABLE named_token ADD suspended boolean NOT NULL DEFAULT false;
