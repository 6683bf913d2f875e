package io.reviewloop.testing;

import java.util.List;

/** The statements of {@link TestRig#addHistoryToLoops}. A finding that needs a person stays as it is. */
final class LoopHistoryRows {
    static final List<String> STATEMENTS = List.of("""
            UPDATE loop SET converged_round = 1 + number % 7, converged_at = created_at + (1 + number % 50) * interval '6 minutes'
            WHERE state = 'CONVERGED'""", """
            UPDATE finding SET action = 'FIX', rule = 'fix.defect', fix_summary = 'Corrected the fare.', fix_complete = true,
                commit_oid = repeat('a', 40), answered_at = now(), answer_url = url,
                grounds = '{"defect": true, "evidence": [], "secondOpinionDue": false}',
                fix_details = jsonb_build_object('alsoFixed', '[]'::jsonb, 'reproduction', jsonb_build_object(
                    'test', 'charges the fare', 'outcome', CASE line WHEN 2 THEN 'REPRODUCED' ELSE 'UNCONFIRMED' END))
            WHERE line IN (2, 3)""", """
            UPDATE finding SET action = 'DECLINE', rule = 'decline.intended', answered_at = now(), answer_url = url,
                grounds = '{"defect": false, "evidence": [], "secondOpinionDue": false}',
                author = CASE line WHEN 5 THEN 'teammate' ELSE author END, reopened = line = 4 AND loop_id % 10 = 0
            WHERE line IN (4, 5)""", """
            INSERT INTO spend (loop_id, reviewer, review_id, run, dollars, reserved, spent_at)
            SELECT id, 'Copilot', 'review-' || n, 1, 0.25, false, now() - n * interval '2 days' FROM loop, generate_series(1, 3) AS n""", """
            INSERT INTO model_usage (model_run, model, day, loop_id, run, task, worker,
                input_tokens, cached_input_tokens, output_tokens, unpriced_tokens, dollars)
            SELECT gen_random_uuid(), 'a-model', now() - n * interval '2 days', id, 1, 'fix', 'model', 9000, 0, 500, 0, 0.01 * (1 + number % 20)
            FROM loop, generate_series(1, 6) AS n""");

    private LoopHistoryRows() {}
}
