-- The loop has handed off because it had no model to judge this finding.
ALTER TABLE finding ADD handed_off boolean NOT NULL DEFAULT false;
