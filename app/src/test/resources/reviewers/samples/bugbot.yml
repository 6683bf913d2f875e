# Bugbot's markup around our own prose. BotProfileTest explains the keys.
- name: running
  checks: [{text: Bugbot Review, running: true}]
  state: RUNNING
- name: a clean check
  checks:
    - text: &clean |
        Bugbot Review
        Bugbot Analysis Progress (2m 3s elapsed)
        **Final Result:** Bugbot completed review - no issues found! ✅
  state: CLEAN
- name: nothing new, beside an older thread
  checks: [{text: "**Final Result:** Bugbot completed review - no issues found. 1 previously reported issue remain unresolved."}]
  state: CLEAN
- name: a clean review
  reviews:
    - text: &cleanReview |
        <!-- BUGBOT_REVIEW -->
        ✅ Bugbot reviewed your changes and found no new issues!

        <sup>Reviewed by [Cursor Bugbot](https://cursor.com/bugbot) for commit $HEAD.</sup>
  state: CLEAN
  report: {findings: []}
- name: a clean review that names no commit
  reviews: [{text: "<!-- BUGBOT_REVIEW -->\n✅ Bugbot reviewed your changes and found no new issues!"}]
  state: UNKNOWN
- name: a review that says clean and opens a thread
  reviews: [{text: *cleanReview, threads: 1}]
  state: FINDINGS
- name: findings
  checks: [{text: &found "Bugbot Review\n**Final Result:** Bugbot completed review and found 2 potential issues."}]
  reviews:
    - threads: 2
      text: |
        <!-- BUGBOT_REVIEW -->
        Cursor Bugbot has reviewed your changes using high effort and found 2 potential issues.

        <!-- BUGBOT_FIX_ALL -->
        <sup>Reviewed by [Cursor Bugbot](https://cursor.com/bugbot) for commit $HEAD.</sup>
  state: FINDINGS
  report: {inline: 2, findings: []}
- name: findings that are not visible yet
  checks: [{text: *found}]
  state: FINDINGS
- name: a review that it has since marked as stale
  reviews: [{text: "<!-- BUGBOT_REVIEW_STALE -->\nA newer review replaces this one.", old: true}]
  state: NOT_ASKED
  report: {findings: []}
- name: a green check with no result
  checks: [{text: Bugbot Review}]
  state: UNKNOWN
- name: out of quota, with a neutral check
  checks: [{text: Bugbot Review}]
  comments: [{text: &limit "<h3>Bugbot couldn't run - usage limit reached</h3>\n\nAn admin can raise it."}]
  state: LIMITED
- name: a quota notice from before a review of another commit
  comments: [{text: *limit}]
  reviews: [{text: *cleanReview, old: true, minute: 5}]
  state: NOT_ASKED
- name: too large
  comments: [{text: "<!-- BUGBOT_TOO_LARGE_TO_REVIEW -->\nSplit it."}]
  state: SKIPPED
- name: cancelled
  checks: [{text: "Bugbot Review\n**Result:** Bugbot run cancelled for a newer push"}]
  state: FAILED
- name: failed
  checks: [{text: "Error\nBugbot failed to run"}]
  state: FAILED
- name: another of Cursor's products calls the head clean
  reviews: [{text: "## Security review\n\n**Verdict:** CLEAN on $HEAD"}]
  state: NOT_ASKED
- name: a review in a new format, beside a clean check
  checks: [{text: *clean}]
  reviews: [{text: "<!-- BUGBOT_REVIEW -->\n## Three remarks"}]
  state: UNKNOWN
  report: {unreadable: true, findings: []}
- name: severities
  state: NOT_ASKED
  severities:
    "### The fare is rounded twice\n\n**High Severity**\n\nNot of **Low Severity**.": HIGH
    "### A stale comment\n\n**Low Severity**": LOW
    "```\n**High Severity**\n```": null
