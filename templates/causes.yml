# The sentence for each cause of a loop's status, as a Mustache template, by the cause's wire name.
#
# A template has two readers. `operator` is true for the API, the dashboard, logs and notifications, and false for the
# status comment on GitHub. Only the operator is shown settings and a `detail`. `api` is like `operator`, but false on the
# dashboard, which shows no commands, ids or exception names. `dashboard` is true only there, for naming its buttons.
# `run` is true for both readers of a `reviewloop run`, which has no dashboard and no API.
#
# The values are the components of the cause. A number or list `x` also has `x_count`, `x_any` and the plural ending
# `x_s`, and a list has `x_csv` and `x_and`, and a number `x_grouped`. An enum has one flag for each constant. Inside `api`,
# `loop` is the loop's id.

# Phrases that every template can use.
phrases:
  resume: '{{#run}}use `reviewloop run --renew`{{/run}}{{^run}}{{#operator}}resume{{/operator}}{{^operator}}comment `/reviewloop resume`{{/operator}}{{/run}}'
  Resume: '{{#run}}Use `reviewloop run --renew`{{/run}}{{^run}}{{#operator}}Resume{{/operator}}{{^operator}}Comment `/reviewloop resume`{{/operator}}{{/run}}'
  operatorMust: '{{#operator}}You have to{{/operator}}{{^operator}}Whoever runs ReviewLoop has to{{/operator}}'
  askOperator: Whoever runs ReviewLoop can see why {{#run}}in the run's output{{/run}}{{^run}}on its dashboard{{/run}}.
  howToApprove: "{{#run}}`reviewloop run` asks for the approval in a terminal.{{/run}}{{^run}}{{^dashboard}}Approve or reject it on ReviewLoop's dashboard, or with `reviewloop approve`.{{/dashboard}}{{/run}}"
  ifChecksPass: If these checks pass after all, the loop goes on by itself.
  revertByHand: Nothing was pushed. Revert by hand, or {{resume}} to go on without reverting.

causes:
  # Waits during which the loop stays active.
  review_pending: >-
    Waiting for {{reviewer}} to review {{head}}.
  reviewers_pending: >-
    Waiting for {{reviewers_and}} to review {{head}}.
  review_errored: >-
    {{reviewer}} hit an error instead of reviewing. ReviewLoop asks again shortly.
  quiet_period: >-
    Somebody has pushed. ReviewLoop waits until the branch has been quiet for {{period}}. You do not need to do anything.
  checks_pending: >-
    Waiting up to {{timeout}} for the checks after our push, at {{head}}{{#checks}}: {{checks}}{{/checks}}.
    If one is stuck or cancelled, run it again.
  checks_undecided: >-
    Waiting up to {{timeout}} to see whether these checks fail at {{head}} and not on the base branch: {{checks}}.
  rerun_pending: >-
    Waiting for a second run of {{checks}}, which failed after our push.
  task_unclaimed: >-
    Waiting for an external agent to claim {{kind}} task {{task}}.
    {{#operator}}Have yours call claim_task over MCP, or choose another reviewloop.worker.kind.{{/operator}}
  task_claimed: >-
    An external agent has claimed {{kind}} task {{task}}. If it has not answered by {{until}}, the task can be claimed again.
  coding_agent_working: >-
    Waiting for Copilot's coding agent to finish its task.
  no_work_slot: >-
    Waiting for one of the service's work slots.
  lease_held: >-
    A `reviewloop run` is working on this pull request. The loop continues when that run has ended, or its lease expires at {{until}}.
  taking_lease: >-
    Taking the lease in the status comment, so that no other run or service works on this pull request.
  lease_lost: >-
    This run no longer has the lease in the status comment, and writes nothing more.
  write_limit: >-
    {{#operator}}{{detail}}{{/operator}}
    {{^operator}}Waiting for a turn to write.{{/operator}}
  costly_retry: >-
    Waiting for a turn to write. This pull request is costly to read, so the next try is at {{until}}.
  retrying: >-
    {{fault}} Trying again.
  push_not_shown: >-
    Waiting for GitHub to show commit {{commit}}.
  head_not_shown: >-
    The branch is at {{tip}}, and GitHub still shows the pull request at {{shown}}.
  replies_not_shown: >-
    Waiting for GitHub to show our replies.
  request_not_shown: >-
    Checking whether GitHub accepted the request for a review.
  write_not_shown: >-
    Waiting for GitHub to show ReviewLoop's last write.
  write_unconfirmed: >-
    GitHub did not confirm the last write. Checking whether it took effect before going on.
  mergeability_unknown: >-
    Waiting for GitHub to say whether the pull request has conflicts.

  # Waits that block the loop.
  merge_conflict: >-
    The pull request conflicts with {{baseBranch}}, and ReviewLoop never merges or rebases.
    Resolve the conflict, and the loop goes on by itself.
  head_still_not_shown: >-
    The branch is at {{tip}}, and GitHub still shows the pull request at {{shown}}. The loop continues once GitHub
    catches up. Another push usually makes it do so.
  daily_spend_cap: >-
    More work would take today's spend on reviews and models beyond the cap of {{cap}}{{#operator}} (reviewloop.spend.per-day){{/operator}}.
    The loop goes on at midnight UTC.
    {{#operator}}To go on sooner, raise the cap and resume.{{/operator}}
  reviewer_quota: >-
    {{reviewer}}'s quota is used up. ReviewLoop asks again at {{until}}. To go on sooner, raise the quota and {{resume}}.
  rate_limit: >-
    {{#operator}}{{detail}}{{/operator}}
    {{^operator}}ReviewLoop has reached GitHub's rate limit, and goes on when the limit ends.{{/operator}}
  github_unavailable: >-
    {{#operator}}{{detail}}{{/operator}}
    {{^operator}}GitHub does not answer.{{/operator}}
    Trying again.
  credential_rejected: >-
    {{#operator}}{{detail}}{{/operator}}
    {{^operator}}GitHub rejected ReviewLoop's credential. Whoever runs ReviewLoop has to replace it.{{/operator}}
  disk_full: >-
    {{#operator}}{{detail}}{{/operator}}
    {{^operator}}ReviewLoop's disk is full. Whoever runs ReviewLoop has to free some space.{{/operator}}
    The loop then goes on by itself.
  worker_unavailable: >-
    The worker is unavailable. {{error}} The loop tries again by itself.

  # Hand-offs about reviews.
  review_timed_out: >-
    {{reviewer}} was asked twice to review {{head}}, and no review came within {{timeout}} either time.
    Push a real change, which often helps, then {{resume}}.
  review_request_rejected: >-
    Every finding so far is answered, but the head, {{head}}, is unreviewed.
    {{#detail}}{{#operator}}{{detail}}{{/operator}}
    {{^operator}}GitHub rejected ReviewLoop's request for a review.{{/operator}}{{/detail}}
    {{^detail}}GitHub answered the request but did not add {{reviewer}} as a reviewer.
    Check that {{reviewer}} code review is enabled for this repository and account.{{/detail}}
    You can also request {{reviewer}}'s review on GitHub yourself. Then {{resume}}.
  review_not_started: >-
    {{reviewer}} was asked twice by a comment to review {{head}}, and showed no sign of starting within {{timeout}} either time.
    Check that it is installed for this repository. Review bots may ignore a comment from a GitHub App or another bot.
    If ReviewLoop runs as an App, {{#operator}}comment `{{command}}` on the pull request{{/operator}}{{^operator}}post the same request{{/operator}} yourself.
    Then {{resume}}.
  review_unreadable: >-
    {{reviewer}} was asked twice to review {{head}}, and answers in a format that ReviewLoop does not know; see {{url}}.
    That cannot count as a clean review. Read it yourself. To go on without it, make this reviewer `optional` under `reviewers`, then {{resume}}.
  review_declined: >-
    {{reviewer}} did not review {{head}}: "{{notice}}"
    {{#why.TOO_LARGE}}The diff is too large, so split the pull request.{{/why.TOO_LARGE}}
    {{#why.NO_FILES}}{{reviewer}} skips some kinds of files, such as dependency files, logs and images. Review those yourself, or push a change that it can read.{{/why.NO_FILES}}
    {{#why.BILLING}}Set up {{reviewer}} billing for the account that requests reviews.{{/why.BILLING}}
    {{#why.INELIGIBLE}}Give the account that requests reviews access to {{reviewer}} code review.{{/why.INELIGIBLE}}
    {{#why.OTHER}}Deal with the cause that it gives.{{/why.OTHER}}
    Then {{resume}}.
  review_keeps_failing: >-
    {{reviewer}} failed to review {{times}} times in a row; see {{url}}. When it works again, {{resume}}.
  open_doubt: >-
    {{#judgement}}{{reviewer}}'s review asks for a closer look:{{/judgement}} {{text}} {{judgement}}
    Read it at {{url}}. The loop cannot converge with {{doubts}} doubt{{doubts_s}} open.
    To accept, comment `/reviewloop accept`{{#api}}, use the dashboard, or run `reviewloop decide {{finding}} decline REASON`{{/api}}{{#dashboard}}, or press Accept{{/dashboard}}.
    That needs no new review.
  pending_own_review: >-
    The account that ReviewLoop uses has a pending review on this pull request, and GitHub hides replies inside that draft.
    Submit or discard the pending review, then {{resume}}.

  # Hand-offs at a limit.
  round_limit: >-
    The loop has used the {{rounds}} round{{rounds_s}} that it is allowed{{#operator}} (reviewloop.max-rounds){{/operator}}, and has not converged.
    Read the recap, and {{resume}} to allow as many again.
  loop_spend_cap: >-
    The loop's reviews have cost an estimated {{spent}}{{#model}} and its model {{model}}{{/model}}, and the next review, at about {{nextReview}}, would go beyond the cap of {{cap}}{{#operator}} (reviewloop.spend.per-loop){{/operator}}.
    {{#oneReviewExceedsCap}}{{operatorMust}} raise the cap or lower the effort. Then {{resume}}.{{/oneReviewExceedsCap}}
    {{^oneReviewExceedsCap}}Read the recap, and {{resume}} to allow as much again.{{/oneReviewExceedsCap}}
  model_spend_cap: >-
    The loop's reviews have cost an estimated {{reviews}} and its model {{model}}, which uses up the cap of {{cap}}{{#operator}} (reviewloop.spend.per-loop){{/operator}}.
    Finished work is kept. {{Resume}} to allow as much again{{#operator}}, or raise the cap first{{/operator}}.
  model_token_cap: >-
    The loop's model has used {{tokens_grouped}} tokens with no known price, which reaches the cap of {{cap_grouped}}{{#operator}} (reviewloop.spend.tokens-per-loop){{/operator}}.
    Finished work is kept. {{Resume}} to allow as many again{{#operator}}, or first raise the cap or give the model a price{{/operator}}.
  review_exceeds_daily_cap: >-
    One review, at about {{nextReview}}, costs more than the daily cap of {{cap}}{{#operator}} (reviewloop.spend.per-day){{/operator}}.
    {{operatorMust}} raise the cap or lower the effort. Then {{resume}}.
  single_iteration_over: >-
    The single iteration is over, and {{newFindings}} new finding{{newFindings_s}} came in after its push. To run another, {{resume}}.
  recap_verdict: >-
    The recap at round {{round}} stopped the loop:
    {{#overruledBy}}{{overruledBy}} gave the verdict.{{/overruledBy}}{{^overruledBy}}{{rationale}}{{/overruledBy}}
    {{revert}}
    {{#run}}{{#splitOffRounds}}The commits of round{{splitOffRounds_s}} {{splitOffRounds}} deserve a pull request of their own.{{/splitOffRounds}}{{/run}}
    {{^run}}{{#splitOffRounds}}The commits that deserve a pull request of their own are on {{#dashboard}}the loop's page{{/dashboard}}{{^dashboard}}ReviewLoop's dashboard{{/dashboard}} as a patch{{#api}},
    which `reviewloop patch {{loop}} --rounds {{splitOffRounds_csv}}` saves{{/api}}.{{/splitOffRounds}}{{/run}}
    Take over from here, or {{resume}} to overrule the recap.
  no_recap_at_limit: >-
    The loop has reached its limit of rounds or spending, which resuming renews, and there is no recap. {{failure}}

  # Hand-offs about the checks after our push.
  checks_fail_after_repair: >-
    Checks fail after our push, {{head}}, and one try at fixing them did not help: {{checks}}.
    Revert our work{{^run}}{{^dashboard}} (on the dashboard{{#api}}, or with `reviewloop revert {{loop}}`{{/api}}){{/dashboard}}{{/run}}, fix the build, or {{resume}} to go on with them failing.
    {{ifChecksPass}}
  checks_fail_after_revert: >-
    Checks fail after our revert, {{head}}: {{checks}}. Fix the build, or {{resume}} to go on with them failing.
    {{ifChecksPass}}
  checks_fail_after_earlier_run: >-
    Checks fail after an earlier run's push, {{head}}: {{checks}}. Fix the build, or {{resume}} to go on with them failing.
  checks_fail_after_other_push: >-
    Somebody pushed before any check had verified our fix, and checks fail at {{head}}: {{checks}}.
    Fix the build, or {{resume}} to go on with them failing.
    {{ifChecksPass}}
  checks_timed_out: >-
    ReviewLoop waited {{timeout}} for the checks of {{head}}.
    {{#unfinished}}These have not finished: {{unfinished}}.{{/unfinished}}
    {{#required}}These are required, and have not reported: {{required}}.{{/required}}
    {{^unfinished}}{{^required}}No check has passed, so nothing has verified our fix.{{/required}}{{/unfinished}}
    Look into that, then {{resume}} to go on without waiting.
    {{ifChecksPass}}

  # Hand-offs because fixes cannot be made or pushed.
  cannot_build: >-
    {{#operator}}{{detail}}{{/operator}}
    {{^operator}}ReviewLoop cannot build this pull request safely, so it pushes no fix. {{operatorMust}} set that up. Then {{resume}}.{{/operator}}
  checks_unreadable: >-
    Only the pull request's checks verify fixes here{{#operator}} (reviewloop.verify.mode is ci){{/operator}}, and the token may not read checks.
    {{operatorMust}} give it read access to Checks and Commit statuses. Then {{resume}}.
  fork_not_editable: >-
    Maintainers may no longer edit the fork's branch, so nothing can be reverted.
    The author has to revert our commits, or to allow edits.
  fork_deleted: >-
    The fork that this pull request comes from was deleted, or the token cannot see it.
    Open the pull request again from a branch that it can read.
  head_is_default_branch: >-
    The head of this pull request is the default branch, {{branch}}, and ReviewLoop never pushes there.
    Make the fixes yourself, or open the pull request from another branch.
  branch_keeps_changing: >-
    The pull request changed under this round's fixes {{times}} times, so they were not pushed. When the branch is quiet, {{resume}}.
  push_rejected: >-
    GitHub refused the push to {{branch}}: {{message}}
    {{#needsSignature}}{{#operator}}Set reviewloop.commit.signing.ssh-key or reviewloop.commit.signing.openpgp-key
    to a signing key of the account that authors ReviewLoop's commits, restart the service and resume,{{/operator}}
    {{^operator}}Ask whoever runs ReviewLoop to sign its commits and {{resume}},{{/operator}}{{/needsSignature}}
    {{^needsSignature}}Lift the rule and {{resume}},{{/needsSignature}}
    or apply the verified fixes yourself:
    {{#api}}`reviewloop patch {{loop}}` saves them.{{/api}}
    {{#dashboard}}the loop's page has them to download.{{/dashboard}}
    {{#run}}`reviewloop run --mode dry-run` makes and prints them.{{/run}}
    {{^run}}{{^operator}}ReviewLoop's dashboard has them.{{/operator}}{{/run}}
  revert_conflicts: >-
    Reverting {{commit}}, of round {{round}}, conflicts with later commits. {{revertByHand}}
  nothing_to_revert: >-
    There is nothing to revert: the branch no longer has those changes. {{revertByHand}}
  revert_fails_build: >-
    With our commits reverted, `{{command}}` fails. {{revertByHand}}
  revert_fails_diff_check: >-
    The revert does not pass the diff check. {{rationale}} {{revertByHand}}

  # Hand-offs about the worker.
  no_model: >-
    The rules worker has no model, and cannot judge {{findings_count}} finding{{findings_s}}.
    {{#operator}}Set one up with `reviewloop init` or reviewloop.worker.command, or deal{{/operator}}
    {{^operator}}Deal{{/operator}}
    with what it left and resolve those threads. Then {{resume}}.
  worker_failed: >-
    {{role}} failed{{#twice}} twice{{/twice}}. {{error}} {{Resume}} to try again.
  worker_still_unavailable: >-
    The worker was still unavailable after {{tries}} tries. {{error}} {{Resume}} once it works again.
  worker_unsuitable: >-
    {{#operator}}{{detail}}{{/operator}}
    {{^operator}}ReviewLoop's worker cannot work on this pull request. {{operatorMust}} choose another.{{/operator}}
    Then {{resume}}.
  scratch_branch_rejected: >-
    GitHub refused the coding agent's scratch branch, {{branch}}: {{message}} Exempt reviewloop/** from that rule, then {{resume}}.
  coding_agent_not_started: >-
    The coding agent was not started.
    {{#operator}}{{detail}} {{#invalidRequest}}Check the reviewloop.coding-agent settings.{{/invalidRequest}}{{/operator}}
    {{^operator}}{{askOperator}}{{/operator}}
    Then {{resume}}.

  # Hand-offs about settings, and about the service itself.
  private_repository: >-
    {{repository}} is private{{#operator}}, and reviewloop.privacy.private-repositories is deny{{/operator}},
    so none of its code goes to a reviewer or another model. Only the service's operator can change that.
  confidential: >-
    {{pullRequest}} {{#label}}has the label "{{label}}"{{/label}}{{^label}}belongs to a security advisory{{/label}},
    so none of it goes to a reviewer or another model.
    {{#api}}If it may, register it with allowConfidential (reviewloop add --allow-confidential).{{/api}}
    {{#dashboard}}If it may, start its loop with `reviewloop add --allow-confidential`.{{/dashboard}}
    {{#run}}{{#operator}}If it may, run with --allow-confidential.{{/operator}}{{/run}}
    {{^operator}}If it may, ask whoever runs ReviewLoop to allow that.{{/operator}}
  invalid_repository_settings: >-
    {{error}} Correct the file on {{baseBranch}}, then {{resume}}.
  access_denied: >-
    {{#operator}}{{detail}}{{/operator}}
    {{^operator}}GitHub refused the token that ReviewLoop uses. {{askOperator}}{{/operator}}
    Then {{resume}}.
  service_problem: >-
    {{#operator}}{{detail}}{{/operator}}
    {{^operator}}ReviewLoop cannot go on. {{askOperator}}{{/operator}}
  repeated_fault: >-
    {{fault}} That happened {{times}} times in a row. {{Resume}} to try again.
  repeated_crash: >-
    The service or its database died {{times}} times in a row while working on this loop, and each try may cost a model run.
    {{operatorMust}} check the log, memory and disk. Then {{resume}}.
  no_progress: >-
    The loop took {{steps}} steps without waiting or ending, which is a bug in ReviewLoop.
    {{operatorMust}} report it with the service's log.
  unreadable_row: >-
    This loop's row in the database cannot be read; the service's log has the details.
    {{operatorMust}} repair it. Then {{resume}}.
  restored_from_backup: >-
    ReviewLoop was restored from a backup, and cannot tell whether this loop was stopped since. If it should go on, {{resume}}.
  unknown: >-
    {{sentence}}

  # All other statuses.
  working: >-
    {{activity}}
  round_needs_approval: >-
    Round {{round}} waits for your approval: {{content}}. {{unverified}} {{risk}}
    {{#risk}}{{howToApprove}}{{/risk}}{{^risk}}{{#unverified}}{{howToApprove}}{{/unverified}}{{/risk}}
  weakened_tests: >-
    Round {{round}} waits for your approval, because its fixes weaken the tests. {{tests}} The round has {{content}}.
    {{unverified}} {{risk}} {{howToApprove}}
  request_needs_approval: >-
    The request for a review of {{head}} waits for your approval. {{risk}} {{howToApprove}}
  status_needs_approval: >-
    Nothing is left to do at {{head}}, and setting the commit status `reviewloop` to success waits for your approval.
    {{#queued}}The pull request is in the merge queue{{/queued}}{{^queued}}Auto-merge is on{{/queued}}, so a success could merge it.
    {{howToApprove}}
  converged: >-
    {{#singleIteration}}The single iteration is over: every finding has an answer. No new review was requested.{{/singleIteration}}
    {{^singleIteration}}{{several}}{{^several}}{{reviewer}} reviewed the head, {{head}}{{^noDefects}}, and raised nothing new{{/noDefects}}.{{/several}} {{noDefects}}{{/singleIteration}}
    {{unread}} {{checks}}
  shipped: >-
    By the verdict on the recap, our commits of round{{rounds_s}} {{rounds}} are reverted. The result is unreviewed.
    {{#lateFindings_any}}{{lateFindings}} finding{{lateFindings_s}} came in too late to be answered.{{/lateFindings_any}} {{checks}}
  dry_run_over: >-
    The dry run is over, and wrote nothing to GitHub.
    {{#content}}It would have written {{content}}.{{/content}}{{^content}}It had no reply to post.{{/content}}
    {{#dashboard}}To go ahead, choose another mode on the loop's page and press Resume.{{/dashboard}}
    {{#run}}Run again in another mode to go ahead.{{/run}}
    {{^run}}{{^dashboard}}Register the pull request in another mode to go ahead{{#api}}, as with `reviewloop add --mode auto`{{/api}}.{{/dashboard}}{{/run}} {{handOff}}
  draft: >-
    The pull request was turned into a draft. Mark it ready for review, or {{resume}} to work on the draft.
  paused: >-
    Paused by {{by}}. {{Resume}} to go on.
  all_paused: >-
    {{#operator}}An operator has paused all loops. This one continues once an operator runs `reviewloop resume --all`.{{/operator}}
    {{^operator}}Whoever runs ReviewLoop has paused all of its loops. This one continues when they resume them.{{/operator}}
  stopped: >-
    Stopped by {{by}}. {{Resume}}{{#api}}, or register the pull request again,{{/api}} to go on.
  proposal_rejected: >-
    A person rejected the proposal, and nothing of it was written. {{#run}}Run again{{/run}}{{^run}}{{Resume}}{{/run}} to get a new one.
  run_ended: >-
    The `reviewloop run` that worked on this pull request has ended before the loop did. The next run continues from here.
  label_removed: >-
    The label that started the loop was removed. Add it again, or comment `/reviewloop resume`, to go on.
  waits_for_resume: >-
    {{next}} That waits until the loop is resumed.
  merged: >-
    The pull request was merged.
  closed: >-
    The pull request was closed. {{#continuesIfReopened}}If it is reopened, the loop goes on.{{/continuesIfReopened}}

# The parts of causes, by the name of their record.
parts:
  WorkerError: >-
    {{#operator}}{{detail}} {{#hasOutput}}The loop's page and the service's log have its output.{{/hasOutput}}{{/operator}}
    {{^operator}}{{askOperator}}{{/operator}}
  Fault: >-
    {{#operator}}{{#mirrorDiscarded}}This node's git mirror of the repository was damaged, so it is fetched again.{{/mirrorDiscarded}}
    {{#unexpected}}ReviewLoop hit an unexpected {{#api}}{{detail}}{{/api}}{{^api}}error{{/api}}; the service's log has the details.{{/unexpected}}
    {{^unexpected}}{{detail}}{{/unexpected}}{{/operator}}
    {{^operator}}ReviewLoop hit an error. {{askOperator}}{{/operator}}
  RevertAdvice: >-
    The verdict is to revert the rounds that drifted ({{rounds}}{{^rounds}}it names none{{/rounds}}) and keep the rest.
    {{#hasOwnCommits}}{{#dashboard}}To do that, choose "Revert some rounds, and keep the rest".{{/dashboard}}{{#run}}Revert their commits by hand.{{/run}}{{^run}}{{^dashboard}}To have it carried out, give that verdict yourself on ReviewLoop's dashboard{{#api}}{{#rounds_any}}, or run `reviewloop recap {{loop}} --verdict revert-and-ship --rounds {{rounds_csv}}`{{/rounds_any}}{{/api}}.{{/dashboard}}{{/run}}{{/hasOwnCommits}}
    {{^hasOwnCommits}}ReviewLoop reverts only its own commits, and has none there.{{/hasOwnCommits}}
  RoundContent: >-
    {{#files}}a {{#revert}}revert{{/revert}}{{^revert}}commit{{/revert}} to {{files}} file{{files_s}}{{/files}}
    {{#replies_any}}{{#files}}and{{/files}} {{replies}} {{#replies_s}}replies{{/replies_s}}{{^replies_s}}reply{{/replies_s}}{{/replies_any}}
    {{#resolves_any}}{{#replies_any}}and{{/replies_any}}{{^replies_any}}{{#files}}and{{/files}}{{/replies_any}}
    {{resolves}} thread{{resolves_s}} to resolve{{/resolves_any}}
  MergeRisk: >-
    {{#kind.QUEUED}}The pull request is in the merge queue, and may merge at any moment.{{/kind.QUEUED}}
    {{#kind.AUTO_MERGE}}Auto-merge is on, so a push, a resolved thread or a reviewer's own approval in its next review
    could merge the pull request.{{/kind.AUTO_MERGE}}
    {{#kind.APPROVED}}The pull request is approved by {{approvers}}, and a push could dismiss that.{{/kind.APPROVED}}
  Unverified: >-
    {{gaps}}
    {{#kind.CHECKS_UNREADABLE}}ReviewLoop may not read the pull request's checks, so they cannot judge the change.{{/kind.CHECKS_UNREADABLE}}
    {{#kind.NO_CHECKS}}The pull request has no checks that could judge the change.{{/kind.NO_CHECKS}}
    {{#kind.CHECKS_FAIL}}The pull request's checks fail already, so they cannot judge the change.{{/kind.CHECKS_FAIL}}
    {{#kind.NO_COMMANDS}}The repository has no verify commands, and asks to hold unverified fixes.{{/kind.NO_COMMANDS}}
  WeakenedTests: >-
    {{#deleted}}Deleted: {{deleted}}.{{/deleted}}
    {{#skipped}}Skipped: {{skipped}}.{{/skipped}}
    {{#assertionRemoved}}An assertion is removed or replaced: {{assertionRemoved}}.{{/assertionRemoved}}
    {{#caseRemoved}}A table of cases loses a row: {{caseRemoved}}.{{/caseRemoved}}
  SeveralReviewers: >-
    Every required reviewer has read the head, {{head}}.
    {{#clean_any}}{{clean_and}} raised nothing new.{{/clean_any}}
    {{#answered_any}}Each finding of {{answered_and}} has an answer.{{/answered_any}}
    {{#missed_any}}It was not reviewed by the optional {{missed_and}}.{{/missed_any}}
  NoDefects: >-
    Its {{findings}} finding{{findings_s}} claimed no defect and left nothing to push. The repository sets
    `converge-on: no-defects`, so no further review was requested.
  OpenChecks: >-
    {{#unknown}}Its checks are unknown: the token may not read them.{{/unknown}}
    {{#failed}}Checks that fail: {{failed}}.{{/failed}}
    {{#pending}}Checks that had not finished: {{pending}}.{{/pending}}
