-- When the loop first converged, and in which round. Its state forgets that once the pull request is merged.
ALTER TABLE loop ADD converged_at timestamptz, ADD converged_round integer;

-- Each convergence so far has queued a notification, whose occasion names the round.
UPDATE loop SET converged_at = earliest.created_at,
    converged_round = coalesce(substring(earliest.occasion FROM 'round (\d+)')::integer, loop.round)
FROM (SELECT DISTINCT ON (loop_id) loop_id, created_at, occasion FROM notification
      WHERE type = 'loop.converged' ORDER BY loop_id, created_at) AS earliest
WHERE earliest.loop_id = loop.id AND NOT single_iteration AND mode <> 'DRY_RUN';

-- A person has changed ReviewLoop's fix to a decline, or its decline to a fix.
ALTER TABLE finding ADD decision_changed boolean NOT NULL DEFAULT false;
