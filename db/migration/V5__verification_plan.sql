-- How a loop's fixes are verified, as its latest pass found it. Any node can then show it, with no mirror at hand.
CREATE TABLE verification_plan (
    loop_id bigint PRIMARY KEY REFERENCES loop,
    plan    jsonb NOT NULL
);
