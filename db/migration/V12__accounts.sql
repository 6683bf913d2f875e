-- Those who have signed in with GitHub, by GitHub's id, with their login at the latest sign-in.
CREATE TABLE person (
    id    bigint PRIMARY KEY,
    login text   NOT NULL
);

-- Who first signed in under a login, in lower case. A setting that names it keeps meaning them after a rename.
CREATE TABLE first_login (
    login     text   PRIMARY KEY,
    person_id bigint NOT NULL REFERENCES person
);
CREATE INDEX first_login_person ON first_login (person_id);

CREATE TABLE named_token (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- Null for the operator's.
    person_id    bigint REFERENCES person,
    name         text        NOT NULL,
    scope        text        NOT NULL,
    digest       text        NOT NULL UNIQUE,
    created_at   timestamptz NOT NULL,
    last_used_at timestamptz
);
CREATE UNIQUE INDEX named_token_name ON named_token (coalesce(person_id, 0), lower(name));

-- The tables that Spring Session expects.
CREATE TABLE spring_session (
    primary_id            char(36) PRIMARY KEY,
    session_id            char(36) NOT NULL UNIQUE,
    creation_time         bigint   NOT NULL,
    last_access_time      bigint   NOT NULL,
    max_inactive_interval integer  NOT NULL,
    expiry_time           bigint   NOT NULL,
    principal_name        varchar(100)
);
CREATE INDEX spring_session_expiry ON spring_session (expiry_time);

CREATE TABLE spring_session_attributes (
    session_primary_id char(36)     NOT NULL REFERENCES spring_session ON DELETE CASCADE,
    attribute_name     varchar(200) NOT NULL,
    attribute_bytes    bytea        NOT NULL,
    PRIMARY KEY (session_primary_id, attribute_name)
);
