-- When the loop first converged, and in which round. Its state forgets that once the pull request is merged.
ALTER TABLE loop ADD converged_at timestamptz, ADD converged_round integer;

-- Each convergence so far has queued a notification, whose occasion names the round.
UPDATE loop SET converged_at = earliest.created_at,
    converged_round = coalesce(substring(earliest.occasion FROM 'round (\d+)')::integer, loop.round)
FROM (SELECT DISTINCT ON (loop_id) loop_id, created_at, occasion FROM notification
      WHERE type = 'loop.converged' ORDER BY loop_id, created_at) AS earliest
WHERE earliest.loop_id = loop.id AND NOT single_iteration AND mode <> 'DRY_RUN';

ALTER TABLE finding
    -- A person has changed ReviewLoop's fix to a decline, or its decline to a fix.
    ADD decision_changed boolean NOT NULL DEFAULT false,
    -- These are stored, because reading the JSON of every finding takes too long for a page.
    -- The outcome follows Finding.isFixed and Finding.effectiveDecision.
    ADD outcome text GENERATED ALWAYS AS (CASE
        WHEN fix_summary IS NOT NULL AND (change_id IS NULL OR commit_oid IS NOT NULL)
             AND (rewording IS NULL OR rewording -> 'applied' = 'true')
            THEN CASE WHEN fix_complete THEN 'FIXED' ELSE 'ESCALATED' END
        WHEN grounds -> 'secondOpinionDue' = 'true' AND standing ->> 'claim' IS NULL THEN 'OPEN'
        ELSE CASE coalesce(standing -> 'claim' ->> 'action', action)
            WHEN 'DECLINE' THEN 'DECLINED' WHEN 'ESCALATE' THEN 'ESCALATED' ELSE 'OPEN' END
        END) STORED,
    ADD claims_defect boolean GENERATED ALWAYS AS (
        coalesce(rule = 'fix.defect' OR rule LIKE 'fix.defect.%' OR grounds -> 'defect' = 'true', false)) STORED,
    ADD reproduced boolean GENERATED ALWAYS AS (
        coalesce(fix_details -> 'reproduction' ->> 'outcome' = 'REPRODUCED', false)) STORED;

CREATE INDEX finding_insights ON finding (loop_id) INCLUDE (
    id, author, source, outcome, claims_defect, reproduced, ruled, reopened, decision_changed, undone_change, answered_at);
