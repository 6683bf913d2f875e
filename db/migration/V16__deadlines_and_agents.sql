-- Until then the write may still reach GitHub. It is cleared when its sender knows that the call has ended.
ALTER TABLE intent ADD COLUMN in_flight_until timestamptz;

-- Whether the ruling came from an agent over MCP.
ALTER TABLE recap ADD COLUMN ruled_by_agent boolean NOT NULL DEFAULT false;

-- When the channels were told that the call is held.
ALTER TABLE refusal ADD COLUMN announced_at timestamptz;
CREATE INDEX refusal_announced ON refusal (announced_at) WHERE announced_at IS NOT NULL;
