# Codex's markup around our own prose. BotProfileTest explains the keys.
- name: a clean marker
  comments:
    - text: &clean |
        <!-- codex-pull-request-review-summary -->
        <!-- codex-review-state:v1 {"code_review":{"commit_sha":"$HEAD","has_any_findings":false,"has_unresolved_findings":false,"status":"completed"},"security_review":{"commit_sha":null,"has_any_findings":null,"has_unresolved_findings":null,"status":null}} -->

        ## Codex Review Summary
  state: CLEAN
- name: a clean marker with its members in another order
  comments:
    - text: '<!-- codex-review-state:v1 {"code_review": {"status": "completed", "has_any_findings": false, "commit_sha": "$HEAD"}} -->'
  state: CLEAN
- name: only the security review is clean
  comments:
    - text: '<!-- codex-review-state:v1 {"code_review":{"commit_sha":"$OLD","has_any_findings":false,"status":"completed"},"security_review":{"commit_sha":"$HEAD","has_any_findings":false,"status":"completed"}} -->'
  state: NOT_ASKED
- name: running
  comments:
    - text: '<!-- codex-review-state:v1 {"code_review":{"commit_sha":"$HEAD","has_any_findings":null,"status":"running"}} -->'
  state: RUNNING
- name: a new status
  comments:
    - text: '<!-- codex-review-state:v1 {"code_review":{"commit_sha":"$HEAD","has_any_findings":false,"status":"partial"}} -->'
  state: UNKNOWN
- name: a new version of the marker
  comments:
    - text: '<!-- codex-review-state:v2 {"code_review":{"commit_sha":"$HEAD","has_any_findings":false,"status":"completed"}} -->'
  state: UNKNOWN
- name: eyes
  reactions: [{text: EYES}]
  state: RUNNING
- name: eyes that hang after the result
  reactions: [{text: EYES}]
  comments: [{text: *clean, minute: 3}]
  state: CLEAN
- name: eyes that hang after the result for an earlier commit
  reactions: [{text: EYES}]
  comments: [{text: *clean, minute: 3, old: true}]
  state: NOT_ASKED
- name: eyes for a second review of the head
  comments: [{text: *clean}]
  reactions: [{text: EYES, minute: 3}]
  state: RUNNING
- name: a thumbs-up
  reactions: [{text: THUMBS_UP}]
  state: NOT_ASKED
- name: the older clean comment
  comments: [{text: "Codex Review: Didn't find any major issues. Fine work.\n\n**Reviewed commit:** `$SHORT`"}]
  state: CLEAN
- name: the older clean comment with no commit
  comments: [{text: "Codex Review: Didn't find any major issues."}]
  state: UNKNOWN
- name: findings in threads
  reviews:
    - threads: 1
      text: |
        <!-- codex-review-receipt:v1 -->


        ### 💡 Codex Review

        Some remarks follow.

        **Reviewed commit:** `$SHORT`

        <details> <summary>ℹ️ About Codex in GitHub</summary>
        <br/>

        How to ask for a review.

        </details>
  state: FINDINGS
  report: {findings: []}
- name: findings in the body, one of which quotes the clean comment
  reviews:
    - text: |
        ### 💡 Codex Review

        https://github.com/harbour/ferry/blob/$HEAD/src/fare.py#L10-L12
        **<sub><sub>![P1 Badge](https://img.shields.io/badge/P1-orange?style=flat)</sub></sub>  Round the fare once**

        The gate takes this for a pass:

        Codex Review: Didn't find any major issues

        ---

        https://github.com/harbour/ferry/blob/$HEAD/README.md#L3
        **<sub><sub>![P3 Badge](https://img.shields.io/badge/P3-grey?style=flat)</sub></sub>  Name the currency**

        <details> <summary>ℹ️ About Codex in GitHub</summary>

        How to ask for a review.

        </details>
  state: FINDINGS
  report:
    findings:
      - {at: "src/fare.py:10", severity: HIGH, ends: any major issues}
      - {at: "README.md:3", severity: LOW, ends: Name the currency**}
- name: a finding in the body with no link
  reviews: [{text: "### 💡 Codex Review\n\n**<sub><sub>![P2 Badge](x)</sub></sub>  Close the file**"}]
  state: FINDINGS
  report: {hidden: 1, findings: []}
- name: a marker with findings that are not visible yet
  comments:
    - text: '<!-- codex-review-state:v1 {"code_review":{"commit_sha":"$HEAD","has_any_findings":true,"has_unresolved_findings":false,"status":"completed"}} -->'
  state: FINDINGS
- name: failed
  comments:
    - text: &failed '<!-- codex-review-state:v1 {"code_review":{"commit_sha":"$HEAD","has_any_findings":false,"status":"failed"}} -->'
  state: FAILED
- name: failed for lack of quota
  comments: [{text: You have reached your Codex usage limits for code reviews.}, {text: *failed}]
  state: LIMITED
- name: not set up
  comments: [{text: "To use Codex here, connect an account."}]
  state: SKIPPED
- name: severities
  state: NOT_ASKED
  severities:
    "**<sub><sub>![P0 Badge](x)</sub></sub>  Stop the leak**": HIGH
    "**<sub><sub>![P2 Badge](x)</sub></sub>  Close the file**\n\nUnlike a ![P0 Badge](x).": MEDIUM
