-- Nothing here refers to a loop's row: the record outlives what it describes.
CREATE TABLE record_chain (
    name   text    PRIMARY KEY,
    length bigint  NOT NULL,
    hash   text    NOT NULL,
    -- Whether a seal cites this head.
    sealed boolean NOT NULL
);

CREATE INDEX record_chain_unsealed ON record_chain (name) WHERE NOT sealed;

CREATE TABLE record_entry (
    chain     text   NOT NULL,
    number    bigint NOT NULL,
    -- Text, as it was signed.
    at        text   NOT NULL,
    kind      text   NOT NULL,
    actor     text   NOT NULL,
    summary   text   NOT NULL,
    details   jsonb  NOT NULL,
    previous  text   NOT NULL,
    key       text   NOT NULL,
    hash      text   NOT NULL,
    signature text   NOT NULL,
    PRIMARY KEY (chain, number)
);

-- So that a public key outlives its node. A verifier is given its keys, and does not look here.
CREATE TABLE record_key (
    id  text PRIMARY KEY,
    pem text NOT NULL
);
