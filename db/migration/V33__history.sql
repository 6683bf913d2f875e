-- What a change fixed when it was made, because a finding keeps only its latest fix. The loop's last build before the
-- change, which places the builds between the commits. The message as it was pushed. All are null for earlier changes.
ALTER TABLE change ADD COLUMN fixes jsonb, ADD COLUMN last_build_id bigint, ADD COLUMN commit_message text;

-- The rest of what a proposal would write. Null for earlier proposals.
ALTER TABLE proposal ADD COLUMN commit_message text, ADD COLUMN threads_to_resolve jsonb, ADD COLUMN status_comment text;

-- Nothing in a closed pull request needs a person.
UPDATE loop SET needs_you = 0 WHERE state = 'CLOSED';
