-- The last commit status that the loop sent to GitHub, and what came of it.
ALTER TABLE loop ADD COLUMN commit_status jsonb;
