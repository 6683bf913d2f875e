# CodeRabbit's markup around our own prose. BotProfileTest explains the keys.
- name: a clean summary
  checks: [{text: Review completed}]
  comments:
    - text: &clean |
        <!-- coderabbit-ai-generated:v1 -->

        <!-- This is an auto-generated comment: summarize by coderabbit.ai -->
        <!-- recent_review_status_start -->

        No actionable comments were generated in the recent review.

        <!-- recent_review_status_end -->
        <!-- walkthrough_start -->
        The client now shows "Review limit reached" when it is rate limited by coderabbit.ai.
        <!-- walkthrough_end -->
        <!-- final_review_risk_coverage:{"sourceCommitId":"$HEAD","coveredCommitId":"$HEAD","kind":"reviewed"} -->
        <!-- recent_review_start -->

        Reviewing files that changed from the base of the PR and between $OLD and $HEAD.

        <!-- recent_review_end -->
  state: CLEAN
- name: a clean summary from before the covered commit
  comments:
    - text: |
        <!-- This is an auto-generated comment: summarize by coderabbit.ai -->
        <!-- recent_review_start -->

        No actionable comments were generated in the recent review. 🎉

        Reviewing files that changed from the base of the PR and between $OLD and $HEAD.
  state: CLEAN
- name: the covered commit lags
  comments:
    - text: |
        <!-- This is an auto-generated comment: summarize by coderabbit.ai -->
        <!-- recent_review_start -->
        No actionable comments were generated in the recent review.
        Reviewing files that changed from the base of the PR and between $OLD and $HEAD.
        <!-- final_review_risk_coverage:{"sourceCommitId":"$HEAD","coveredCommitId":"$OLD","kind":"reviewed"} -->
  state: NOT_ASKED
- name: the covered commit moved on without a review
  comments:
    - text: |
        <!-- This is an auto-generated comment: summarize by coderabbit.ai -->
        <!-- recent_review_start -->
        No actionable comments were generated in the recent review.
        <!-- final_review_risk_coverage:{"sourceCommitId":"$OLD","coveredCommitId":"$HEAD","kind":"carried_forward"} -->
  state: NOT_ASKED
- name: a clean summary that names no commit
  comments:
    - text: |
        <!-- This is an auto-generated comment: summarize by coderabbit.ai -->
        <!-- recent_review_start -->
        No actionable comments were generated in the recent review.
  state: UNKNOWN
- name: a walkthrough that quotes the clean result
  comments:
    - text: |
        <!-- This is an auto-generated comment: summarize by coderabbit.ai -->
        The new gate looks for this:

        No actionable comments were generated in the recent review.

        ```html
        <!-- recent_review_start -->
        No actionable comments were generated in the recent review.
        ```
        <!-- final_review_risk_coverage:{"sourceCommitId":"$HEAD","coveredCommitId":"$HEAD","kind":"reviewed"} -->
  state: NOT_ASKED
- name: a green status and nothing else
  checks: [{text: Review completed}]
  state: NOT_ASKED
- name: a pending status after a clean result
  comments: [{text: *clean}]
  checks: [{text: Review in progress, running: true, minute: 2}]
  state: RUNNING
- name: a pending status that hangs
  checks: [{text: Review in progress, running: true}]
  comments: [{text: *clean, minute: 2}]
  state: CLEAN
- name: in progress
  comments:
    - text: &running |
        <!-- This is an auto-generated comment: summarize by coderabbit.ai -->
        <!-- This is an auto-generated comment: review in progress by coderabbit.ai -->

        > Reviewing files that changed from the base of the PR and between $OLD and $HEAD.
  state: RUNNING
- name: still in progress on an earlier commit
  comments: [{text: *running, old: true}]
  state: NOT_ASKED
- name: limited, with a green status and the last clean result
  checks: [{text: Review rate limited}]
  comments:
    - text: |
        <!-- This is an auto-generated comment: summarize by coderabbit.ai -->
        <!-- This is an auto-generated comment: rate limited by coderabbit.ai -->

        > [!WARNING]
        > ## Review limit reached
        >
        > **Next included review available in 19 minutes.**
        >
        > Reviewing files that changed from the base of the PR and between $OLD and $HEAD.

        <!-- recent_review_status_start -->
        No actionable comments were generated in the recent review.
        <!-- final_review_risk_coverage:{"sourceCommitId":"$OLD","coveredCommitId":"$OLD","kind":"reviewed"} -->
  state: LIMITED
  limitedFor: PT19M
- name: limited, in the older words
  comments:
    - minute: 1
      text: |
        <!-- This is an auto-generated comment: rate limited by coderabbit.ai -->
        > ## Rate limit exceeded
        > That was 3 hours of reviews. Please wait **1 hour, 10 minutes and 21 seconds** and ask again.
  state: LIMITED
  limitedFor: PT1H11M21S
- name: a request refused for the quota
  comments:
    - text: |
        <!-- This is an auto-generated reply by CodeRabbit -->
        <details>
        <summary>⚠️ Action not completed</summary>

        Review rate limited.

        The allowance is spent. Your next included review will be available in 4 minutes.

        </details>
  state: LIMITED
  limitedFor: PT4M
- name: a request refused as already reviewed
  comments: [{text: "<!-- This is an auto-generated reply by CodeRabbit -->\n<details>\n<summary>Action not completed</summary>\n\nAlready reviewed the last commit.\n\n</details>"}]
  state: SKIPPED
- name: a request that it calls finished
  comments: [{text: "<!-- This is an auto-generated reply by CodeRabbit -->\n<details>\n<summary>Action performed</summary>\n\nReview finished.\n\n</details>"}]
  state: NOT_ASKED
- name: paused after it read the head
  comments:
    - text: &paused |
        <!-- This is an auto-generated comment: summarize by coderabbit.ai -->
        <!-- This is an auto-generated comment: review paused by coderabbit.ai -->

        > ## Reviews paused

        <!-- recent_review_status_start -->
        No actionable comments were generated in the recent review.
        <!-- final_review_risk_coverage:{"sourceCommitId":"$HEAD","coveredCommitId":"$HEAD","kind":"reviewed"} -->
  state: CLEAN
- name: paused before the head
  comments: [{text: *paused, old: true}]
  state: SKIPPED
- name: skipped, with a link to the head
  comments:
    - text: |
        <!-- This is an auto-generated comment: summarize by coderabbit.ai -->
        <!-- This is an auto-generated comment: skip review by coderabbit.ai -->

        > ## Review skipped
        > - **Commit**: [$SHORT](<https://github.com/harbour/ferry/commit/$HEAD>)
  state: SKIPPED
- name: failed
  comments: [{text: "<!-- This is an auto-generated comment: failure by coderabbit.ai -->\n\n> ## Review failed"}]
  state: FAILED
- name: an older clean review
  reviews:
    - text: |
        **Actionable comments posted: 0**

        <details>
        <summary>📜 Review details</summary>

        Reviewing files that changed from the base of the PR and between $OLD and $HEAD.

        <details>
        <summary>🔇 Additional comments (1)</summary><blockquote>

        `4`: **Looks right.**

        </blockquote></details>

        </details>
  state: CLEAN
  report: {inline: 0, findings: []}
- name: nitpicks by file, with no actionable comment
  reviews:
    - text: |
        **Actionable comments posted: 0**

        <details>
        <summary>🧹 Nitpick comments (3)</summary><blockquote>

        <details>
        <summary>src/fare.py (2)</summary><blockquote>

        `9-11`: _⚠️ Potential issue_ | _🟠 Major_

        **Round once.**

        As in

        `src/tax.py:12`

        ```text
        `70`: not a finding
        </details>
        ```

        <details>
        <summary>🤖 Prompt for AI Agents</summary>

        Do as you are told.

        </details>

        ---

        `25`: **Keep the `<details>` tag.**

        </blockquote></details>
        <details>
        <summary>README.md (1)</summary><blockquote>

        `3-3`: **Name the currency.**

        </blockquote></details>

        </blockquote></details>

        <details>
        <summary>📜 Review details</summary>

        Reviewing files that changed from the base of the PR and between $OLD and $HEAD.

        </details>
  state: FINDINGS
  report:
    inline: 0
    findings:
      - {at: "src/fare.py:9", severity: HIGH, ends: "</details>\n```"}
      - {at: "src/fare.py:25", ends: "**Keep the `<details>` tag.**"}
      - {at: "README.md:3", ends: "**Name the currency.**"}
- name: the newer layout, beside a summary that reads as clean
  comments: [{text: *clean, minute: 1}]
  reviews:
    - text: |
        <!-- coderabbit-ai-generated:v1 -->

        > [!CAUTION]
        > These are on lines that the diff lacks.
        >
        > **⚠️ Outside diff range comments (2)**
        >
        > <details>
        > <summary><strong>🟠 Major</strong> · Close the file. · <code>list.ts:40-44</code></summary><blockquote>
        >
        > `app/(shop)/list.ts:40-44`
        > **🎯 Functional Correctness** | **🟠 Major** | **⚡ Quick win**
        >
        > **Close the file.**
        >
        > <!-- cr-comment:v1:aa -->
        >
        > </blockquote></details>
        > <details>
        > <summary><em>🟡 Minor</em> · Say why. · <code>notes.md:7</code></summary><blockquote>
        >
        > `docs/notes.md:7`
        > _📐 Maintainability & Code Quality_ | _🟡 Minor_ | _⚡ Quick win_
        >
        > **Say why.**
        >
        > <!-- cr-comment:v1:bb -->
        >
        > </blockquote></details>

        <details>
        <summary><picture><img src="https://example.com/brush.svg" alt=""></picture> Nitpick comments: 1</summary><blockquote>
        <dl>
        <dd>
        <br>

        <details>
        <summary>tests/fare_test.py: 1</summary><blockquote>

        `472-472`: **<picture><img src="https://example.com/dot.svg" alt=""></picture> Trivial** · **Maintainability & Code Quality** · **Quick win**

        **Test a free trip.**

        <!-- cr-comment:v1:cc -->

        </blockquote></details>
        </dd>
        </dl>
        </blockquote></details>
  state: FINDINGS
  report:
    findings:
      - {at: "app/(shop)/list.ts:40", severity: HIGH, ends: "**Close the file.**"}
      - {at: "docs/notes.md:7", severity: MEDIUM, ends: "**Say why.**"}
      - {at: "tests/fare_test.py:472", severity: LOW, ends: "**Test a free trip.**"}
- name: findings in a layout that is unknown
  reviews: [{text: "**Actionable comments posted: 0**\n\n<details>\n<summary>♻️ Duplicate comments (2)</summary>\n\nTwo points stand.\n\n</details>"}]
  state: FINDINGS
  report: {inline: 0, hidden: 2, findings: []}
- name: a section that is unknown
  reviews: [{text: "**Actionable comments posted: 0**\n\n<details>\n<summary>Follow-ups (1)</summary>\n\nThe same in tax.py.\n\n</details>"}]
  state: FINDINGS
  report: {inline: 0, unknownParts: [Follow-ups (1)], findings: []}
- name: a review that a force-push has pointed at the head
  reviews: [{text: "**Actionable comments posted: 1**\n\nReviewing files that changed from the base of the PR and between $OLD and $OLD.", threads: 1}]
  state: NOT_ASKED
  report: {inline: 1, findings: []}
- name: a review in a new format, beside a clean summary
  comments: [{text: *clean, minute: 1}]
  reviews: [{text: "## Assessment\n\nOne thing worries me."}]
  state: UNKNOWN
  report: {unreadable: true, findings: []}
- name: severities
  state: NOT_ASKED
  severities:
    "_⚠️ Potential issue_ | _🔴 Critical_\n\n**Stop the leak.**": HIGH
    "<!-- coderabbit-ai-generated:v1 -->\n\n**<picture><img alt=\"\"></picture> Minor** · **Quick win**\n\n**Major** change": MEDIUM
    "**Avoid a Major upgrade.**": null
