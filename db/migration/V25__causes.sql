-- A status has a typed cause. The column reason keeps the operator's sentence, for people who read the table.
ALTER TABLE loop ADD COLUMN cause jsonb, ADD COLUMN push_blocker jsonb;

-- Existing rows keep their sentences. The count of escalations before a proof's sentence is now added when it is shown.
UPDATE loop SET
    cause = jsonb_build_object('type', 'unknown', 'sentence',
        CASE WHEN proof IS NULL THEN reason ELSE regexp_replace(reason, '^\d+ needs? you\. ', '') END),
    push_blocker = CASE WHEN obstacle IS NOT NULL THEN jsonb_build_object('type', 'unknown', 'sentence', obstacle) END;
ALTER TABLE loop DROP COLUMN obstacle, DROP COLUMN obstacle_log;

-- A proposal names the merge risk that a person was warned of by a key, and no longer by the warning's text.
UPDATE proposal SET items = regexp_replace(regexp_replace(regexp_replace(items::text,
    '"The pull request is in the merge queue[^"]*"', '"QUEUED"'),
    '"Auto-merge is on[^"]*"', '"AUTO_MERGE"'),
    '"The pull request is approved by ([^"]*), and a push could dismiss that\."', '"APPROVED \1"')::jsonb
WHERE items::text LIKE '%pull request%';

-- A loop that is blocked during the upgrade must not announce that again under the cause's new name.
UPDATE notification SET occasion = regexp_replace(occasion, '[A-Z_]+$', renamed.wire_name)
FROM (VALUES ('CONFLICT', 'merge_conflict'), ('SPEND', 'daily_spend_cap'), ('QUOTA', 'reviewer_quota'),
             ('RATE_LIMIT', 'rate_limit'), ('OUTAGE', 'github_unavailable'), ('CREDENTIAL', 'credential_rejected'),
             ('DISK', 'disk_full')) AS renamed (old_name, wire_name)
WHERE type = 'loop.blocked' AND occasion LIKE '%, ' || renamed.old_name;
