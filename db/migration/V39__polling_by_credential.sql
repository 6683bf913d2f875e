-- Each credential's job reads only the loops whose turn it is. PollingStore repeats these expressions.
CREATE INDEX loop_polled ON loop (
    lower(owner),
    (CASE WHEN phase = 'WAITING_FOR_REVIEW' THEN 'EXPECTS_REVIEW'
          WHEN state IN ('ACTIVE', 'BLOCKED', 'AWAITING_APPROVAL') THEN 'RUNNING'
          WHEN watch <> 'NONE' AND mode <> 'DRY_RUN' THEN 'RESTING' END),
    id)
WHERE watch <> 'NONE' OR (state <> 'CLOSED' AND (state <> 'STOPPED' OR watch <> 'NONE' OR mode = 'DRY_RUN'));

CREATE INDEX loop_inactive_open ON loop (lower(owner), id)
WHERE NOT state IN ('ACTIVE', 'BLOCKED', 'AWAITING_APPROVAL')
    AND state <> 'CLOSED' AND (state <> 'STOPPED' OR watch <> 'NONE' OR mode = 'DRY_RUN');

CREATE INDEX loop_snapshot_requested ON loop (lower(owner), look_at) WHERE look_at IS NOT NULL;

-- The watch rules examine the loops that have had a pass lately, and the queue of one owner.
CREATE INDEX loop_passed ON loop (passed_at);
CREATE INDEX watch_cue_owner ON watch_cue (owner, failures, cued_at);

-- The cluster's jobs no longer call GitHub for every credential. They set up a job for each.
UPDATE qrtz_job_details
SET is_update_data = false,
    job_class_name = CASE job_name
        WHEN 'probe' THEN 'io.reviewloop.loop.runtime.PollingSetupJob'
        ELSE 'io.reviewloop.enrolment.EnrolmentSetupJob'
    END
WHERE job_group = 'DEFAULT' AND job_name IN ('probe', 'watch');

DELETE FROM qrtz_simple_triggers WHERE trigger_group = 'DEFAULT' AND trigger_name IN ('closed-pull-requests', 'watch-soon');
DELETE FROM qrtz_triggers WHERE trigger_group = 'DEFAULT' AND trigger_name IN ('closed-pull-requests', 'watch-soon');
DELETE FROM qrtz_job_details WHERE job_group = 'DEFAULT' AND job_name = 'closed-pull-requests';
