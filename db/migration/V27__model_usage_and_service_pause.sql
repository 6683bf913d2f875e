-- What each run of a model reported: one row for each model that it used and each UTC day on which it reported.
CREATE TABLE model_usage (
    model_run           uuid             NOT NULL,
    -- Empty while the run has reported nothing.
    model               text             NOT NULL,
    day                 timestamptz      NOT NULL,
    loop_id             bigint           NOT NULL REFERENCES loop,
    -- The loop's run, in which the caps count.
    run                 integer          NOT NULL,
    task                text             NOT NULL,
    worker              text             NOT NULL,
    input_tokens        bigint           NOT NULL,
    cached_input_tokens bigint           NOT NULL,
    output_tokens       bigint           NOT NULL,
    -- The tokens of the reports that came without a price.
    unpriced_tokens     bigint           NOT NULL,
    dollars             double precision,
    PRIMARY KEY (model_run, model, day)
);
CREATE INDEX model_usage_loop ON model_usage (loop_id);
CREATE INDEX model_usage_day ON model_usage (day);

-- The times during which an operator had paused all loops. At most one has not ended.
CREATE TABLE service_pause (
    paused_by  text        NOT NULL,
    paused_at  timestamptz NOT NULL,
    resumed_at timestamptz
);
CREATE UNIQUE INDEX service_pause_current ON service_pause ((true)) WHERE resumed_at IS NULL;
