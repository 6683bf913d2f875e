-- Rows as the release with migrations 1 to 3 wrote them. PULL_REQUEST stands for the id of an open pull request.
INSERT INTO loop (node_id, owner, name, number, url, title, author, mode, single_iteration, state, phase, reason, round,
                  needs_you, proof, due_at, passed_at, created_at, updated_at)
VALUES ('PR_gone', 'harbour', 'old', 1, 'https://example.invalid/harbour/old/pull/1', 'Old fares', 'author', 'AUTO', false,
        'CONVERGED', 'IDLE', '1 needs you. Copilot reviewed the head, bbbbbbb, and raised nothing new.', 1, 1,
        '{"headOid": "bbbbbbb", "reviewCommitOid": "bbbbbbb", "submittedAt": "2026-12-01T12:00:00Z", "reviewUrl": "url",
          "escalated": [2], "singleIteration": false}', NULL, now(), now(), now()),
       ('PULL_REQUEST', 'harbour', 'old', 2, 'https://example.invalid/harbour/old/pull/2', 'New fares', 'author', 'AUTO', false,
        'ACTIVE', 'STARTING', 'Registered.', 0, 0, NULL, now(), now(), now(), now());

INSERT INTO review (loop_id, node_id, run, round, url, commit_oid, earlier_open_threads, effort, submitted_at, seen_at)
VALUES (1, 'PRR_1', 1, 1, 'url', 'aaaaaaa', 0, 'LITE', now(), now());

INSERT INTO change (loop_id, key, run, round, state, base_oid, patch, message, files, verified_with, verify_log, commit_oid, pushed_at)
VALUES (1, gen_random_uuid(), 1, 1, 'PUSHED', 'aaaaaaa', '', 'Address review round 1',
        '[{"path": "a.txt", "added": 1, "removed": 1}]', '["make test"]', '$ make test', 'bbbbbbb', now());

INSERT INTO finding (loop_id, source, key, review_id, round, path, line, body, url, author, code, standing, revision, action,
                     rule, rationale, change_id, fix_complete, fix_summary, commit_oid, answered_at, answer_url)
VALUES (1, 'THREAD', 'PRRT_1', 'PRR_1', 1, 'a.txt', 1, 'Off by one.', 'url', 'Copilot', '+line 1',
        '{"open": false, "claim": null, "latest": null}', 1, 'FIX', 'rail.person', 'Count from zero.',
        1, true, 'Done.', 'bbbbbbb', now(), 'url'),
       (1, 'THREAD', 'PRRT_2', NULL, 1, 'a.txt', 2, 'Why this?', 'url', 'teammate', '+line 2',
        '{"open": true, "claim": {"action": "ESCALATE", "rule": "rail.human-thread", "rationale": "Theirs.", "log": null},
          "latest": {"author": "teammate", "body": "Why this?", "url": "url"}}', 0, NULL, NULL, NULL,
        NULL, NULL, NULL, NULL, now(), 'url');

INSERT INTO recap (loop_id, round, verdict, rationale, revert_rounds, signals, ruling, created_at)
VALUES (1, 1, 'REVERT_AND_SHIP', 'Drift.', '[1]', '[{"name": "swelling-diff", "fired": true, "evidence": "It grew."}]', 'CONTINUE', now());
