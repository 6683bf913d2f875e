CREATE TABLE notification (
    id         uuid PRIMARY KEY,
    -- Null for a test message.
    loop_id    bigint REFERENCES loop,
    type       text        NOT NULL,
    -- The same occasion never gets a second notification.
    occasion   text        NOT NULL,
    -- Text, since every retry has to send the same bytes.
    body       text        NOT NULL,
    created_at timestamptz NOT NULL,
    UNIQUE (loop_id, type, occasion)
);

CREATE TABLE delivery (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    notification_id uuid    NOT NULL REFERENCES notification,
    channel         text    NOT NULL,
    attempts        integer NOT NULL DEFAULT 0,
    -- Null once it is delivered or given up.
    due_at          timestamptz,
    delivered_at    timestamptz,
    last_error      text,
    UNIQUE (notification_id, channel)
);
CREATE INDEX delivery_due ON delivery (channel, due_at) WHERE due_at IS NOT NULL;

-- A Retry-After speaks for the whole destination, so it holds back every delivery there, from every node.
CREATE TABLE channel_hold (
    channel    text PRIMARY KEY,
    held_until timestamptz NOT NULL
);
